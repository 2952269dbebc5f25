;; A runtime with the cycle collector.
;; shared
;; include: runtime.inc
;; passes: post-assemblyscript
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

;; A pair around a store of a number goes.
;; run: f()
;; removed: retain 1, release 1
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (f32.store offset=4 (local.get $a) (f32.const 1))
  (call $~lib/rt/pure/__release (local.get $a)))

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

;; A collection may free what only the pair holds.
;; run: f()
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__collect)
  (call $~lib/rt/pure/__release (local.get $a)))
