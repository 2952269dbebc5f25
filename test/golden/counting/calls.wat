;; What is known across calls.
;; shared
;; include: runtime.inc
;; show: use f g work get getChecked take choose
;; passes: trust-runtime post-assemblyscript

;; A parameter is borrowed when every caller holds it.
;; run: f() = 1
;; removed: retain 1, release 1
(func $use (param $a i32) (result i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $make (i32.const 1)))
  (call $use (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 228 -> 214 bytes
;;   (func $use (param i32) (result i32)
;;     call $dropSeven
;;     local.get 0
;;     i32.load)
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     call $use
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; One caller that passes a global is enough to keep the pair.
;; run: g() = 7, f() = 1
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $use (param $a i32) (result i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $make (i32.const 1)))
  (call $use (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $g (export "g") (result i32) (call $use (global.get $seven)))
;; expect: code 235 -> 229 bytes
;;   (func $use (param i32) (result i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $dropSeven
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     call $use
;;     local.get 0
;;     call $~lib/rt/pure/__release)
;;   (func $g (result i32)
;;     global.get $seven
;;     call $use)

;; Calls through a private table are known.
;; run: f() = 1
;; removed: retain 1, release 1
(table 1 funcref)
(elem (i32.const 0) $use)
(func $use (param $a i32) (result i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $make (i32.const 1)))
  (call_indirect (param i32) (result i32) (local.get $a) (i32.const 0))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 231 -> 217 bytes
;;   (func $use (param i32) (result i32)
;;     call $dropSeven
;;     local.get 0
;;     i32.load)
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     i32.const 0
;;     call_indirect (type 3)
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; They count against borrowing like any other.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: may lose its other counts
(table 1 funcref)
(elem (i32.const 0) $use)
(func $use (param $a i32) (result i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (result i32)
  (call_indirect (param i32) (result i32) (global.get $seven) (i32.const 0)))
;; expect: code 219 -> 215 bytes
;;   (func $use (param i32) (result i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $dropSeven
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)
;;   (func $f (result i32)
;;     global.get $seven
;;     i32.const 0
;;     call_indirect (type 3))

;; The host can call what is in an exported table.
;; run: f() = 1
;; removed: retain 0, release 0
;; kept: no other count
(table (export "table") 1 funcref)
(elem (i32.const 0) $use)
(func $use (param $a i32) (result i32)
  (local.set $a (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $make (i32.const 1)))
  (call $use (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 228 -> 222 bytes
;;   (func $use (param i32) (result i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $dropSeven
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     call $use
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A callee that frees only its own temporary is harmless.
;; run: f() = 7
;; removed: retain 1, release 1
(func $work (call $~lib/rt/pure/__release (call $make (i32.const 1))))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $work)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 220 -> 206 bytes
;;   (func $work
;;     i32.const 1
;;     call $make
;;     call $~lib/rt/pure/__release)
;;   (func $f (result i32)
;;     global.get $seven
;;     call $work
;;     i32.load)

;; It is not if it moves a reference into the temporary, which would release it.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $work (local $box i32)
  (local.set $box (call $make (i32.const 1)))
  (i32.store offset=4 (local.get $box) (global.get $seven))
  (global.set $seven (i32.const 0))
  (call $~lib/rt/pure/__release (local.get $box)))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $work)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 237 -> 231 bytes
;;   (func $work
;;     (local i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     global.get $seven
;;     i32.store offset=4
;;     i32.const 0
;;     global.set $seven
;;     local.get 0
;;     call $~lib/rt/pure/__release)
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $work
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A returned retain cancels the caller's release.
;; run: f() = 7
;; removed: retain 1, release 1
(func $get (result i32) (call $~lib/rt/pure/__retain (global.get $seven)))
(func $getChecked (result i32) (local $a i32)
  (if (i32.eqz (local.tee $a (call $get))) (then (call $abort) (unreachable)))
  (local.get $a))
(func $f (export "f") (result i32) (local $a i32)
  (i32.load (local.tee $a (call $getChecked)))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 230 -> 217 bytes
;;   (func $get (result i32)
;;     global.get $seven)
;;   (func $getChecked (result i32)
;;     (local i32)
;;     call $get
;;     local.tee 0
;;     local.get 0
;;     br_if 0
;;     drop
;;     call $abort
;;     unreachable)
;;   (func $f (result i32)
;;     call $getChecked
;;     i32.load)

;; It stays in a function that goes on to drop the other count.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: is returned
(func $take (result i32) (call $~lib/rt/pure/__retain (global.get $seven)) (call $dropSeven))
(func $f (export "f") (result i32) (local $a i32)
  (i32.load (local.tee $a (call $take)))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 214 -> 212 bytes
;;   (func $take (result i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     call $dropSeven)
;;   (func $f (result i32)
;;     (local i32)
;;     call $take
;;     local.tee 0
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A result that was already released brings no count, as when asc miscompiles a ternary.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: not retained here
(func $choose (result i32) (local $a i32)
  (call $~lib/rt/pure/__release (local.tee $a (call $~lib/rt/pure/__retain (global.get $seven))))
  (local.get $a))
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (call $choose))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 228 -> 224 bytes
;;   (func $choose (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $~lib/rt/pure/__release
;;     local.get 0)
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $choose
;;     call $~lib/rt/pure/__release
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)
