;; Retains and releases that must stay.
;; shared
;; include: runtime.inc
;; show: f consume
;; passes: trust-runtime post-assemblyscript

;; The value is returned.
;; run: f()
;; removed: retain 0, release 0
;; kept: is returned
(func $f (export "f") (result i32) (call $~lib/rt/pure/__retain (global.get $seven)))
;; expect: code 196 -> 194 bytes
;;   (func $f (result i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain)

;; The value is thrown on one path.
;; run: f(0), f(1) throws, dropSeven()
;; removed: retain 0, release 0
;; kept: is thrown
(tag $error (param i32))
(func $f (export "f") (param $c i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (throw $error (local.get $a))))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 213 -> 211 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.set 1
;;     local.get 0
;;     if
;;       local.get 1
;;       throw $error
;;     end
;;     local.get 1
;;     call $~lib/rt/pure/__release)

;; The value is an allocation, which the pair frees.
;; run: f()
;; removed: retain 0, release 0
;; kept: first count
(func $f (export "f") (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (call $~lib/rt/pure/__new (i32.const 8) (i32.const 0)))))
;; expect: code 202 -> 200 bytes
;;   (func $f
;;     i32.const 8
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)

;; A function passes an allocation on, and the callee frees it.
;; run: f()
;; removed: retain 0, release 0
;; kept: no other count
(func $consume (param $a i32) (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (local.get $a))))
(func $f (export "f") (call $consume (call $~lib/rt/pure/__new (i32.const 8) (i32.const 0))))
;; expect: code 209 -> 207 bytes
;;   (func $consume (param i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)
;;   (func $f
;;     i32.const 8
;;     i32.const 0
;;     call $~lib/rt/pure/__new
;;     call $consume)

;; The host may pass an object that has no count yet.
;; run: allocate() = 320, f(320)
;; removed: retain 0, release 0
;; kept: no other count
(func $allocate (export "allocate") (result i32) (call $~lib/rt/pure/__new (i32.const 8) (i32.const 0)))
(func $f (export "f") (param $a i32) (call $~lib/rt/pure/__release (call $~lib/rt/pure/__retain (local.get $a))))
;; expect: code 207 -> 205 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     call $~lib/rt/pure/__retain
;;     call $~lib/rt/pure/__release)

;; No release is reached.
;; run: f(), dropSeven()
;; removed: retain 0, release 0
;; kept: no release
(func $f (export "f") (drop (call $~lib/rt/pure/__retain (global.get $seven))))
;; expect: code 197 -> 195 bytes
;;   (func $f
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     drop)

;; One path has no release.
;; run: f(1), f(0), dropSeven()
;; removed: retain 0, release 0
;; kept: do not balance
(func $f (export "f") (param $c i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (if (local.get $c) (then (call $~lib/rt/pure/__release (local.get $a)))))
;; expect: code 209 -> 207 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.set 1
;;     local.get 0
;;     if
;;       local.get 1
;;       call $~lib/rt/pure/__release
;;     end)

;; A loop retains more often than the function releases.
;; run: f(2), dropSeven()
;; removed: retain 0, release 0
;; kept: do not balance
(func $f (export "f") (param $n i32) (local $a i32)
  (loop $again
    (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 216 -> 214 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     loop
;;       global.get $seven
;;       call $~lib/rt/pure/__retain
;;       local.set 1
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     call $~lib/rt/pure/__release)

;; The value is released twice.
;; run: f()
;; removed: retain 0, release 0
;; kept: do not balance
(func $f (export "f") (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 208 -> 204 bytes
;;   (func $f
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $~lib/rt/pure/__release
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; The release also gives up the result of a call.
;; run: f(0) = 7, f(1) = 1
;; removed: retain 0, release 0
;; kept: a count that a call returned
(func $f (export "f") (param $c i32) (result i32) (local $a i32)
  (if (local.get $c)
    (then (local.set $a (call $make (i32.const 1))))
    (else (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 221 -> 213 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 1
;;       call $make
;;     else
;;       global.get $seven
;;       call $~lib/rt/pure/__retain
;;     end
;;     local.tee 0
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; The release also gives up the count of a global.
;; run: f(0), f(1)
;; removed: retain 0, release 0
;; kept: not retained
(func $f (export "f") (param $c i32)
  (call $~lib/rt/pure/__release
    (if (result i32) (local.get $c)
      (then (global.get $eight))
      (else (call $~lib/rt/pure/__retain (global.get $seven))))))
;; expect: code 206 -> 204 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     if (result i32)
;;       global.get $eight
;;     else
;;       global.get $seven
;;       call $~lib/rt/pure/__retain
;;     end
;;     call $~lib/rt/pure/__release)

;; A release in between frees the object.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (global.get $seven))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 213 -> 209 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     global.get $seven
;;     call $~lib/rt/pure/__release
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; So does a callee.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $dropSeven)
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 211 -> 207 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     call $dropSeven
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; So may the host, by calling back in.
;; run: f() = 7
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $log (i32.const 1))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 213 -> 209 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     local.tee 0
;;     i32.const 1
;;     call $log
;;     i32.load
;;     local.get 0
;;     call $~lib/rt/pure/__release)

;; The owner is released first.
;; run: f() = 1
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (result i32) (local $owner i32) (local $a i32)
  (local.set $owner (call $make (i32.const 1)))
  (local.set $a (call $~lib/rt/pure/__retain (local.get $owner)))
  (call $~lib/rt/pure/__release (local.get $owner))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 219 -> 213 bytes
;;   (func $f (result i32)
;;     (local i32 i32)
;;     i32.const 1
;;     call $make
;;     local.tee 0
;;     call $~lib/rt/pure/__retain
;;     local.tee 1
;;     local.get 0
;;     call $~lib/rt/pure/__release
;;     i32.load
;;     local.get 1
;;     call $~lib/rt/pure/__release)

;; The owner in this iteration is not that of the last.
;; run: f(3) = 12
;; removed: retain 0, release 0
;; kept: may lose its other counts
(func $f (export "f") (param $n i32) (result i32) (local $owner i32) (local $last i32) (local $a i32) (local $sum i32)
  (local.set $last (i32.const 0))
  (loop $again
    (local.set $owner (call $make (i32.const 6)))
    (local.set $a (call $~lib/rt/pure/__retain (local.get $last)))
    (call $dropSeven)
    (local.set $sum (i32.add (local.get $sum) (i32.load (local.get $a))))
    (call $~lib/rt/pure/__release (local.get $a))
    (global.set $seven (call $~lib/rt/pure/__retain (local.get $owner)))
    (local.set $last (local.get $owner))
    (call $~lib/rt/pure/__release (local.get $owner))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (local.get $sum))
;; expect: code 254 -> 244 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32 i32)
;;     loop (result i32)
;;       local.get 2
;;       local.set 3
;;       i32.const 6
;;       call $make
;;       local.set 2
;;       local.get 1
;;       local.get 3
;;       call $~lib/rt/pure/__retain
;;       local.tee 3
;;       call $dropSeven
;;       i32.load
;;       i32.add
;;       local.tee 1
;;       local.get 3
;;       call $~lib/rt/pure/__release
;;       local.get 2
;;       call $~lib/rt/pure/__retain
;;       global.set $seven
;;       local.get 2
;;       call $~lib/rt/pure/__release
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)
