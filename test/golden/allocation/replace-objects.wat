;; Keeping objects in values. The layouts of find-class-layouts say which fields are roots.
;; shared
;; include: ../tracing/runtime.inc
;; include: classes.inc
;; passes: trust-runtime replace-objects explain-allocations remove-dead-code
;; show: f

;; An object that is only read and written is not allocated, and its fields start at zero.
;; run: f(5) = 5
;; removed: allocation 1
(func $f (export "f") (param $x i32) (result i32) (local $p i32)
  (i32.store (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (local.get $x))
  (i32.add (i32.load (local.get $p)) (i32.load offset=4 (local.get $p))))
;; expect: code 330 -> 152 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 0
;;     i32.add)

;; A narrow field truncates what is stored in it.
;; run: f(384) = -128
;; removed: allocation 1
(func $f (export "f") (param $x i32) (result i32) (local $p i32)
  (i32.store8 (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (local.get $x))
  (i32.load8_s (local.get $p)))
;; expect: code 324 -> 155 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 24
;;     i32.shl
;;     i32.const 24
;;     i32.shr_s)

;; A pointer field becomes a root in the place of its object.
;; run: f() = 9
;; removed: allocation 1
;; has: call $~push_1
;; level: Oz
(func $f (export "f") (result i32) (local $p i32)
  (global.set $~lib/memory/__stack_pointer (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.store (global.get $~lib/memory/__stack_pointer) (i32.const 0))
  (global.set $kept (call $box (i32.const 9)))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 4))))
  (i32.store offset=4 (local.get $p) (global.get $kept))
  (call $collect)
  (i32.load (i32.load offset=4 (local.get $p)))
  (global.set $~lib/memory/__stack_pointer (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 363 -> 366 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 9
;;     call $box
;;     global.set $kept
;;     global.get $kept
;;     local.tee 0
;;     call $~push_1
;;     call $collect
;;     i32.const 4
;;     call $~pop_frame
;;     local.get 0
;;     i32.load)

;; A variable that may also hold an object in memory chooses between the value and a load.
;; run: f(0) = 4, f(1) = 7
;; removed: allocation 1
(func $f (export "f") (param $isNew i32) (result i32) (local $p i32)
  (global.set $kept (local.tee $p (call $box (i32.const 4))))
  (if (local.get $isNew) (then (i32.store (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (i32.const 7))))
  (i32.load (local.get $p)))
;; expect: code 337 -> 323 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     i32.const 4
;;     call $box
;;     local.tee 2
;;     global.set $kept
;;     local.get 0
;;     if (result i32)
;;       i32.const 7
;;       i32.const 0
;;       local.set 2
;;       i32.const 1
;;       local.set 1
;;     else
;;       i32.const 0
;;     end
;;     local.get 2
;;     i32.load
;;     local.get 1
;;     select)

;; An object that is written through a second name stays.
;; run: f(0) = 0, f(1) = 7
;; removed: allocation 0
;; show: nothing
(func $f (export "f") (param $isSame i32) (result i32) (local $p i32) (local $q i32)
  (local.set $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
  (local.set $q (i32.const 16))
  (if (local.get $isSame) (then (local.set $q (local.get $p))))
  (i32.store (local.get $q) (i32.const 7))
  (i32.load (local.get $p)))

;; So does one whose accesses overlap, and the report says why.
;; run: f(1) = 2
;; removed: allocation 0
;; kept: is accessed other than field by field
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $p i32)
  (loop $again (result i32)
    (i32.store (local.tee $p (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))) (i32.const 0x0201))
    (i32.load8_u offset=1 (local.get $p))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))

;; So does one of a class without a fixed layout.
;; run: f(1) = 0
;; removed: allocation 0
;; kept: holds a varying number of references
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (loop $again (result i32)
    (i32.load (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 5)))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))

;; So does one that escapes.
;; run: f(2)
;; removed: allocation 0
;; kept: is stored in `kept`
;; show: nothing
(func $f (export "f") (param $n i32)
  (loop $again
    (global.set $kept (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))
