;; Allocating an object only on the side of a branch where it escapes.
;; shared
;; include: ../tracing/runtime.inc
;; include: classes.inc
;; passes: trust-runtime sink-allocations replace-objects remove-dead-code
;; show: f
(func $read (export "read") (result i32) (i32.load (global.get $kept)))

;; The stores before the branch are repeated after the allocation.
;; run: f(0, 5) = 5, f(1, 6) = 0, read() = 6
;; removed: allocation 1
(func $f (export "f") (param $keeps i32) (param $x i32) (result i32) (local $p i32)
  (i32.store (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (local.get $x))
  (if (local.get $keeps) (then (global.set $kept (local.get $p)) (return (i32.const 0))))
  (i32.load (local.get $p)))
;; expect: code 344 -> 306 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     if
;;       i32.const 8
;;       i32.const 3
;;       call $~lib/rt/itcms/__new
;;       local.tee 0
;;       local.get 1
;;       i32.store
;;       local.get 0
;;       global.set $kept
;;       i32.const 0
;;       return
;;     end
;;     local.get 1)

;; An object that is written after the sides meet stays.
;; run: f(1), read() = 8
;; removed: allocation 0
;; show: nothing
(func $f (export "f") (param $keeps i32) (local $p i32)
  (local.set $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
  (if (local.get $keeps) (then (global.set $kept (local.get $p))))
  (i32.store (local.get $p) (i32.const 8)))

;; An allocation does not move past a write, after which it would collect what the write let go.
;; run: f(1) = 3
;; removed: allocation 0
;; show: nothing
(func $f (export "f") (param $keeps i32) (result i32) (local $p i32) (local $old i32)
  (global.set $kept (local.tee $old (call $box (i32.const 3))))
  (local.set $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
  (global.set $kept (i32.const 0))
  (if (local.get $keeps) (then (global.set $kept (local.get $p))))
  (i32.load (local.get $old)))
