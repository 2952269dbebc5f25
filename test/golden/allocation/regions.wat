;; The paths into the region allocator. test/assemblyscript/allocation runs it on a real heap.
;; shared
;; include: ../tracing/runtime.inc
;; include: heap-parts.inc
;; passes: trust-runtime allocate-from-regions split-allocations
;; show: f

;; An allocation of constant size pushes its roots only when the region is full.
;; run: f(3) = 7
;; has: call $~whittle/tryNew
(func $f (export "f") (param $n i32) (result i32) (local $held i32)
  (global.set $~lib/memory/__stack_pointer (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.store (global.get $~lib/memory/__stack_pointer) (i32.const 0))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $held (call $box (i32.const 7))))
  (loop $again
    (global.set $kept (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (i32.load (local.get $held))
  (global.set $~lib/memory/__stack_pointer (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 348 -> 1102 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 7
;;     call $box
;;     local.set 1
;;     loop
;;       i32.const 8
;;       i32.const 3
;;       call $~whittle/tryNew
;;       local.tee 2
;;       if (result i32)
;;         local.get 2
;;       else
;;         local.get 1
;;         call $~push_1
;;         i32.const 8
;;         i32.const 3
;;         call $~lib/rt/itcms/__new
;;         i32.const 4
;;         call $~pop_frame
;;       end
;;       global.set $kept
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     i32.load)

;; One of another size stays a single call.
;; run: f(3) = 7
;; lacks: tryNew
(func $f (export "f") (param $n i32) (result i32) (local $held i32)
  (global.set $~lib/memory/__stack_pointer (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.store (global.get $~lib/memory/__stack_pointer) (i32.const 0))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $held (call $box (i32.const 7))))
  (loop $again
    (global.set $kept (call $~lib/rt/itcms/__new (local.get $n) (i32.const 3)))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (i32.load (local.get $held))
  (global.set $~lib/memory/__stack_pointer (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 348 -> 1087 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 7
;;     call $box
;;     local.set 1
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 2
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 2
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 2
;;       i32.const 0
;;       i32.store
;;       loop
;;         local.get 2
;;         local.get 1
;;         i32.store
;;         local.get 0
;;         i32.const 3
;;         call $~lib/rt/itcms/__new
;;         global.set $kept
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.tee 0
;;         br_if 0
;;       end
;;       local.get 1
;;       i32.load
;;       local.get 2
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; A module that allocates only once keeps its allocator.
;; run: f() = 0
;; lacks: tryNew
(func $f (export "f") (result i32) (i32.load (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
;; expect: code 298 -> 275 bytes
;;   (func $f (result i32)
;;     i32.const 8
;;     i32.const 3
;;     call $~lib/rt/itcms/__new
;;     i32.load)
