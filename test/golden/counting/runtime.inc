;; A small counting runtime. An object has a number at offset 0. Freeing overwrites that number, and
;; the exported `live` counts objects, so both a use after free and a leak change what a case sees.
(import "env" "abort" (func $abort)) (import "host" "log" (func $log (param i32))) (memory 1)
(global $heapBase i32 (i32.const 100)) (global $next (mut i32) (i32.const 128)) (global $live
(export "live") (mut i32) (i32.const 0)) (func $~lib/rt/pure/__new (param $size i32) (param $id i32)
(result i32) (if (i32.gt_u (local.get $size) (i32.const 0x3fffffec)) (then (call $abort)
(unreachable))) (global.set $live (i32.add (global.get $live) (i32.const 1))) (global.set $next
(i32.add (global.get $next) (i32.const 64))) (global.get $next)) (func $~lib/rt/pure/increment
(param $header i32) (i32.store offset=4 (local.get $header) (i32.add (i32.load offset=4 (local.get
$header)) (i32.const 1)))) (func $~lib/rt/pure/decrement (param $header i32) (i32.store offset=4
(local.get $header) (i32.sub (i32.load offset=4 (local.get $header)) (i32.const 1))) (if (i32.le_s
(i32.load offset=4 (local.get $header)) (i32.const 0)) (then (call $~lib/rt/tlsf/freeBlock
(local.get $header))))) (func $~lib/rt/tlsf/freeBlock (param $header i32) (global.set $live (i32.sub
(global.get $live) (i32.const 1))) (i32.store offset=20 (local.get $header) (i32.const -1))) (func
$~lib/rt/pure/__retain (param $object i32) (result i32) (if (i32.gt_u (local.get $object)
(global.get $heapBase)) (then (call $~lib/rt/pure/increment (i32.sub (local.get $object) (i32.const
20))))) (local.get $object)) (func $~lib/rt/pure/__release (param $object i32) (if (i32.gt_u
(local.get $object) (global.get $heapBase)) (then (call $~lib/rt/pure/decrement (i32.sub (local.get
$object) (i32.const 20)))))) ;; $seven and $eight start as the only owners of objects with those
numbers. (global $seven (mut i32) (i32.const 0)) (global $eight (mut i32) (i32.const 0)) (func $make
(param $number i32) (result i32) (local $object i32) (local.set $object (call $~lib/rt/pure/__retain
(call $~lib/rt/pure/__new (i32.const 8) (i32.const 0)))) (i32.store (local.get $object)
(i32.extend8_s (local.get $number))) (local.get $object)) (func $dropSeven (export "dropSeven")
(call $~lib/rt/pure/__release (global.get $seven)) (global.set $seven (i32.const 0))) (func $setUp
(global.set $seven (call $make (i32.const 7))) (global.set $eight (call $make (i32.const 8))))
(start $setUp)
