;; The fast paths of the calls that remain.
;; shared
;; include: runtime.inc
;; passes: recognize-counting inline-counts

;; The object still dies at its last release, and null is not touched.
;; run: f() = 7, f() = 0
;; removed: retain 0, release 0
;; show: f
;; lacks: __release
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (global.get $seven))
  (global.set $seven (i32.const 0))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; Size comes first under -Os.
;; run: f()
;; removed: retain 0, release 0
;; level: Os
;; lacks: i32.store
(func $f (export "f") (drop (call $~lib/rt/pure/__retain (global.get $seven))))
