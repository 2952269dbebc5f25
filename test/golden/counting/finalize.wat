;; Counting that does nothing, and objects that nothing sees.
;; shared
;; include: runtime.inc
;; show: f
;; passes: trust-runtime post-assemblyscript-finalize

;; Null and static data are not counted.
;; run: f() = 100
;; removed: retain 2, release 2
(func $f (export "f") (result i32)
  (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (i32.const 0)))
  (call $~lib/rt/pure/__release (i32.const 16))
  (call $~lib/rt/pure/__retain (i32.const 100)))
;; expect: code 207 -> 193 bytes
;;   (func $f (result i32)
;;     i32.const 100)

;; A constant above the heap base is an object.
;; run: f()
;; removed: retain 0, release 0
(func $f (export "f") (call $~lib/rt/pure/__release (i32.const 192)))
;; expect: code 197 -> 195 bytes
;;   (func $f
;;     i32.const 192
;;     call $~lib/rt/pure/__release)

;; A retain that is released at once.
;; run: f()
;; removed: retain 1, release 1
(func $f (export "f") (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (global.get $seven))))
;; expect: code 198 -> 190 bytes
;;   (func $f)

;; That pair stays where it may be what frees the object.
;; run: allocate() = 320, f(320)
;; removed: retain 0, release 0
(func $allocate (export "allocate") (result i32) (call $~lib/rt/pure/__new (i32.const 8) (i32.const 0)))
(func $f (export "f") (param $a i32) (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (local.get $a))))
;; expect: code 207 -> 205 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)

;; An allocation that is released at once.
;; run: f()
;; removed: retain 1, release 1
;; lacks: __new
(func $f (export "f") (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 8) (i32.const 0)))))
;; expect: code 202 -> 190 bytes
;;   (func $f)

;; Its size is still computed, and one that is too large still aborts.
;; run: f(8), f(-1) throws
;; removed: retain 1, release 1
;; calls: log(1), log(1), abort()
(func $f (export "f") (param $size i32)
  (call $~lib/rt/pure/__release
    (call $~lib/rt/pure/__retain
      (call $~lib/rt/pure/__new (block (result i32) (call $log (i32.const 1)) (local.get $size)) (i32.const 0)))))
;; expect: code 209 -> 215 bytes
;;   (func $f (param i32)
;;     i32.const 1
;;     call $log
;;     local.get 0
;;     i32.const 1073741760
;;     i32.le_u
;;     br_if 0
;;     local.get 0
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)

;; An object of plain numbers lives in values.
;; run: f(2) = 5
;; removed: retain 1, release 1
;; lacks: __new
(func $f (export "f") (param $x f64) (result f64) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 16) (i32.const 0))))
  (f64.store (local.get $a) (local.get $x))
  (f64.store offset=8 (local.get $a) (f64.const 3))
  (f64.add (f64.load (local.get $a)) (f64.load offset=8 (local.get $a)))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 240 -> 202 bytes
;;   (func $f (param f64) (result f64)
;;     local.get 0
;;     f64.const 3
;;     f64.add)

;; One whose bytes are read as another type stays.
;; run: f(2) = 1073741824
;; removed: retain 0, release 0
(func $f (export "f") (param $x f64) (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 16) (i32.const 0))))
  (f64.store (local.get $a) (local.get $x))
  (i32.load offset=4 (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 220 -> 216 bytes
;;   (func $f (param f64) (result i32)
;;     (local i32)
;;     i32.const 16
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     call $~lib/rt/pure/__retain
;;     local.tee 1
;;     local.get 0
;;     f64.store
;;     local.get 1
;;     i32.load offset=4
;;     local.get 1
;;     call $~lib/rt/pure/__release)

;; So does one that may hold a reference.
;; run: f()
;; removed: retain 0, release 0
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 16) (i32.const 0))))
  (i32.store (local.get $a) (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 217 -> 213 bytes
;;   (func $f
;;     (local i32)
;;     i32.const 16
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     i32.store
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; So does one whose address is stored.
;; run: f()
;; removed: retain 0, release 0
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 16) (i32.const 0))))
  (i32.store offset=4 (global.get $seven) (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 215 -> 215 bytes
;;   (func $f
;;     (local i32)
;;     i32.const 16
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     local.set 0
;;     global.get $seven
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     i32.store offset=4
;;     local.get 0
;;     call $~lib/rt/pure/__release)
