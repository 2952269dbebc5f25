;; A small collector under the incremental runtime's names. Objects are 32 bytes apart and never ;;
reused. Every allocation collects: an object that no slot and not $kept holds has its first field ;;
set to -1. A slot that holds no live object traps, and the stack starts out dirty. (import "env"
"abort" (func $abort (param i32 i32 i32 i32))) (memory 1) (data (i32.const 1024)
"\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff") (data (i32.const 1048)
"\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff") (global
$~lib/memory/__data_end i32 (i32.const 1024)) (global $~lib/memory/__heap_base i32 (i32.const 1072))
(global $~lib/memory/__stack_pointer (mut i32) (i32.const 1072)) (global $~lib/rt/itcms/state (mut
i32) (i32.const 0)) (global $~lib/rt/tlsf/top (mut i32) (i32.const 1072)) (global $kept (mut i32)
(i32.const 0)) (func $~stack_check (if (i32.lt_s (global.get $~lib/memory/__stack_pointer)
(global.get $~lib/memory/__data_end)) (then (call $abort (i32.const 0) (i32.const 0) (i32.const 1)
(i32.const 1)) (unreachable)))) (func $~lib/rt/itcms/__visit (param $object i32) (if (local.get
$object) (then (if (i32.eq (i32.load (local.get $object)) (i32.const -1)) (then (unreachable)))
(i32.store (i32.sub (local.get $object) (i32.const 16)) (i32.const 1))))) (func
$~lib/rt/itcms/visitStack (param i32) (local $slot i32) (local.set $slot (global.get
$~lib/memory/__stack_pointer)) (loop $next (if (i32.lt_u (local.get $slot) (global.get
$~lib/memory/__heap_base)) (then (call $~lib/rt/itcms/__visit (i32.load (local.get $slot)))
(local.set $slot (i32.add (local.get $slot) (i32.const 4))) (br $next))))) (func $~lib/rt/itcms/step
(result i32) (local $header i32) (call $~lib/rt/itcms/__visit (global.get $kept)) (call
$~lib/rt/itcms/visitStack (i32.const 0)) (local.set $header (global.get $~lib/memory/__heap_base))
(loop $next (if (i32.lt_u (local.get $header) (global.get $~lib/rt/tlsf/top)) (then (if (i32.eqz
(i32.load (local.get $header))) (then (i32.store offset=16 (local.get $header) (i32.const -1))))
(i32.store (local.get $header) (i32.const 0)) (local.set $header (i32.add (local.get $header)
(i32.const 32))) (br $next)))) (i32.const 0)) (func $~lib/rt/itcms/interrupt (drop (call
$~lib/rt/itcms/step))) (func $~lib/rt/tlsf/__alloc (param i32) (result i32) (i32.add (global.get
$~lib/rt/tlsf/top) (i32.const 16)) (global.set $~lib/rt/tlsf/top (i32.add (global.get
$~lib/rt/tlsf/top) (i32.const 32)))) (func $~lib/rt/itcms/__new (param $size i32) (param i32)
(result i32) (if (i32.gt_u (local.get $size) (i32.const 16)) (then (call $abort (i32.const 0)
(i32.const 0) (i32.const 2) (i32.const 2)) (unreachable))) (call $~lib/rt/itcms/interrupt) (call
$~lib/rt/tlsf/__alloc (local.get $size))) (func $~lib/rt/itcms/__link (param i32 i32 i32) (if
(global.get $~lib/rt/itcms/state) (then (call $~lib/rt/itcms/__visit (local.get 1))))) ;; An object
with this value in its first field. (func $box (param $value i32) (result i32) (local $object i32)
(local.set $object (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (i32.store (local.get
$object) (local.get $value)) (local.get $object)) (func $collect (drop (call $box (i32.const 0))))
