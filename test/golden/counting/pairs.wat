;; Retains that go together with their releases.
;; shared
;; include: runtime.inc
;; show: f
;; passes: trust-runtime post-assemblyscript

;; A simple pair.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 209 -> 195 bytes
;;   (func $f (result i32)
;;     global.get $seven
;;     i32.load)

;; One retain, released on each branch.
;; run: f(0) = 0, f(1) = 7
;; removed: retain 1, release 2
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (i32.load (local.get $a)) (call $~lib/rt/pure/__release (local.get $a)) (return)))
  (call $~lib/rt/pure/__release (local.get $a))
  (i32.const 0))
;; expect: code 221 -> 209 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     global.get $seven
;;     local.set 1
;;     local.get 0
;;     if
;;       local.get 1
;;       i32.load
;;       return
;;     end
;;     i32.const 0)

;; A retain on each branch, and one release. Null may join them.
;; run: f(0) = 0, f(1) = 7, f(2) = 8
;; removed: retain 2, release 1
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (if (i32.eq (local.get $c) (i32.const 1))
    (then (local.set $a (call $~lib/rt/pure/__retain (global.get $seven))))
    (else (if (local.get $c) (then (local.set $a (call $~lib/rt/pure/__retain (global.get $eight)))))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 229 -> 214 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.eq
;;     if (result i32)
;;       global.get $seven
;;     else
;;       local.get 0
;;       if (result i32)
;;         global.get $eight
;;       else
;;         i32.const 0
;;       end
;;     end
;;     i32.load)

;; The release sees the value through copies.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32) (local $b i32) (local $c i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (local.set $c (local.tee $b (local.get $a)))
  (i32.load (local.get $b))
  (call $~lib/rt/pure/__release (local.get $c)))
;; expect: code 215 -> 195 bytes
;;   (func $f (result i32)
;;     global.get $seven
;;     i32.load)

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
;; expect: code 245 -> 227 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     global.get $seven
;;     local.set 1
;;     loop
;;       global.get $eight
;;       local.tee 2
;;       local.get 1
;;       i32.ne
;;       local.get 2
;;       local.set 1
;;       if
;;       end
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     i32.load)

;; Null needs no release.
;; run: f() = 7, dropSeven(), f() = 0
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (i32.eqz (local.get $a)) (then (return (i32.const 0))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 218 -> 208 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     local.tee 0
;;     i32.eqz
;;     if
;;       i32.const 0
;;       return
;;     end
;;     local.get 0
;;     i32.load)

;; Nor does a path that aborts.
;; run: f(0) = 7, f(1) throws
;; removed: retain 1, release 1
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (call $abort) (unreachable)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 217 -> 203 bytes
;;   (func $f (param i32) (result i32)
;;     global.get $seven
;;     local.get 0
;;     if
;;       call $abort
;;       unreachable
;;     end
;;     i32.load)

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
;; expect: code 221 -> 207 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $dropSeven
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; A temporary that comes and goes lowers no older count.
;; run: f() = 7
;; removed: retain 1, release 1
;; kept: a count that a call returned
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (call $make (i32.const 1)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 215 -> 201 bytes
;;   (func $f (result i32)
;;     global.get $seven
;;     i32.const 1
;;     call $make
;;     call $~lib/rt/pure/__release
;;     i32.load)

;; Releases in a row may run in any order.
;; run: f() = 7
;; removed: retain 1, release 1
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (global.get $seven))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 213 -> 199 bytes
;;   (func $f (result i32)
;;     global.get $seven
;;     i32.load
;;     global.get $seven
;;     call $~lib/rt/pure/__release)
