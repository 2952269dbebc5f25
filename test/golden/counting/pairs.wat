;; Retains that go together with their releases.
;; shared
;; include: runtime.inc
;; passes: post-assemblyscript

;; A simple pair.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; One retain, released on each branch.
;; run: f(0) = 0, f(1) = 7
;; removed: retain 1, release 2
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (i32.load (local.get $a)) (call $~lib/rt/pure/__release (local.get $a)) (return)))
  (call $~lib/rt/pure/__release (local.get $a))
  (i32.const 0))

;; A retain on each branch, and one release. Null may join them.
;; run: f(0) = 0, f(1) = 7, f(2) = 8
;; removed: retain 2, release 1
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (if (i32.eq (local.get $c) (i32.const 1))
    (then (local.set $a (call $~lib/rt/pure/__retain (global.get $seven))))
    (else (if (local.get $c) (then (local.set $a (call $~lib/rt/pure/__retain (global.get $eight)))))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; The release sees the value through copies.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32) (local $b i32) (local $c i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (local.set $c (local.tee $b (local.get $a)))
  (i32.load (local.get $b))
  (call $~lib/rt/pure/__release (local.get $c)))

;; A variable that is reassigned in a loop, the way asc writes it.
;; run: f(1) = 8, f(3) = 8
;; removed: retain 2, release 2
(func $f (export "f") (param $n i32) (result i32) (local $a i32) (local $b i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (loop $again
    (if (i32.ne (local.tee $b (global.get $eight)) (local.get $a))
      (then
        (local.set $b (call $~lib/rt/pure/__retain (local.get $b)))
        (call $~lib/rt/pure/__release (local.get $a))))
    (local.set $a (local.get $b))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; Null needs no release.
;; run: f() = 7, dropSeven(), f() = 0
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (i32.eqz (local.get $a)) (then (return (i32.const 0))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; Nor does a path that aborts.
;; run: f(0) = 7, f(1) throws
;; removed: retain 1, release 1
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (call $abort) (unreachable)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; An older hold keeps the object alive, and stays.
;; run: f() = 7
;; removed: retain 1, release 1
;; kept: may lose its other counts
(func $f (export "f") (result i32) (local $a i32) (local $b i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (local.set $b (call $~lib/rt/pure/__retain (local.get $a)))
  (call $dropSeven)
  (i32.load (local.get $b))
  (call $~lib/rt/pure/__release (local.get $b))
  (call $~lib/rt/pure/__release (local.get $a)))

;; A temporary that comes and goes lowers no older count.
;; run: f() = 7
;; removed: retain 1, release 1
;; kept: a count that a call returned
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (call $make (i32.const 1)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))

;; Releases in a row may run in any order.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (global.get $seven))
  (call $~lib/rt/pure/__release (local.get $a)))
