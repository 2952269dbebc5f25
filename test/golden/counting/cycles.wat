;; A runtime with the cycle collector.
;; shared
;; include: runtime.inc
;; show: f link
;; passes: trust-runtime post-assemblyscript
(func $~lib/rt/pure/appendRoot (export "appendRoot"))
(func $~lib/rt/pure/__collect (export "collect"))

;; A pair around a store of a reference stays, because its release finds the cycle.
;; run: f()
;; removed: retain 0, release 0
;; kept: may close a cycle
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (i32.store offset=4 (local.get $a) (call $~lib/rt/pure/__retain (local.get $a)))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 219 -> 215 bytes
;;   (func $f
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     i32.store offset=4
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A pair around a store of a number goes.
;; run: f()
;; removed: retain 1, release 1
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (f32.store offset=4 (local.get $a) (f32.const 1))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 220 -> 206 bytes
;;   (func $f
;;     global.get $seven
;;     f32.const 1
;;     f32.store offset=4)

;; So does one whose owner's release follows the store.
;; run: f()
;; removed: retain 1, release 1
(func $link (param $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (i32.store offset=4 (local.get $a) (call $~lib/rt/pure/__retain (local.get $a)))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (local $a i32)
  (call $link (local.tee $a (call $make (i32.const 1))))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 234 -> 222 bytes
;;   (func $link (param i32)
;;     local.get 0
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     i32.store offset=4)
;;   (func $f
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     call $link
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A collection may free what only the pair holds.
;; run: f()
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__collect)
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 212 -> 202 bytes
;;   (func $f
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)
