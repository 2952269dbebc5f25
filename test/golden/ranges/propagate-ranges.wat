;; shared
;; passes: remove-redundant-params propagate-ranges merge-blocks remove-dead-code
(import "env" "abort" (func $abort (param i32)))
(memory (export "memory") 1)

;; A counter that starts at zero and stays below the length passes the unsigned test.
;; run: f(3) = 3, f(-1) = 0
;; removed: check 1
(func $f (export "f") (param $n i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))
;; expect: code 41 -> 25 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     loop (result i32)
;;       local.get 1
;;       local.get 1
;;       local.get 0
;;       i32.ge_s
;;       br_if 1
;;       i32.const 1
;;       i32.add
;;       local.set 1
;;       br 0
;;     end)

;; One that may start below zero does not.
;; run: f(-1, 3) throws, f(1, 3) = 3
;; removed: check 0
;; show: nothing
(func $f (export "f") (param $i i32) (param $n i32) (result i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))

;; Nor does one whose step can carry it past the largest integer.
;; run: f(2147483647) throws, f(5) = 1073741824
;; removed: check 0
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
      (local.set $i (i32.add (local.get $i) (i32.const 0x40000000)))
      (br $next))))
  (local.get $i))

;; Counting down from the last index.
;; run: f(3) = -1, f(0) = -1
;; removed: check 1
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32)
  (local.set $i (i32.sub (local.get $n) (i32.const 1)))
  (loop $next
    (if (i32.ge_s (local.get $i) (i32.const 0)) (then
      (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
      (local.set $i (i32.sub (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))

;; With the test at the bottom, the test before the loop covers the first turn.
;; run: guarded(3) = 3, guarded(0) = 0, unguarded(0) throws
;; removed: check 1
;; show: nothing
(func (export "guarded") (param $n i32) (result i32) (local $i i32)
  (if (i32.gt_s (local.get $n) (i32.const 0)) (then
    (loop $next
      (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
      (br_if $next (i32.lt_s (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))))
  (local.get $i))
(func (export "unguarded") (param $n i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.ge_u (local.get $i) (local.get $n)) (then (call $abort (i32.const 1)) (unreachable)))
    (br_if $next (i32.lt_s (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $i))

;; A loop that stops one short covers the next index, but not the one after.
;; run: f(1) = 0, f(3) throws
;; calls: abort(2)
;; removed: check 1
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.sub (local.get $n) (i32.const 1))) (then
      (if (i32.ge_u (i32.add (local.get $i) (i32.const 1)) (local.get $n))
        (then (call $abort (i32.const 1)) (unreachable)))
      (if (i32.ge_u (i32.add (local.get $i) (i32.const 2)) (local.get $n))
        (then (call $abort (i32.const 2)) (unreachable)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))

;; A repeated null check goes, and the first still fails with its own message.
;; run: f(0) throws, f(8)
;; calls: abort(1)
;; removed: check 1
(func $f (export "f") (param $p i32)
  (if (i32.eqz (local.get $p)) (then (call $abort (i32.const 1)) (unreachable)))
  (if (i32.eq (local.get $p) (i32.const 0)) (then (call $abort (i32.const 2)) (unreachable))))
;; expect: code 28 -> 13 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     br_if 0
;;     i32.const 1
;;     call $abort
;;     unreachable)

;; What one arm has tested is unknown after the join.
;; run: f(0, 0) throws
;; removed: check 0
;; show: nothing
(func $f (export "f") (param $p i32) (param $c i32)
  (if (local.get $c)
    (then (if (i32.eqz (local.get $p)) (then (call $abort (i32.const 1)) (unreachable)))))
  (if (i32.eqz (local.get $p)) (then (call $abort (i32.const 2)) (unreachable))))

;; An unsigned remainder is below its divisor; a signed one may be negative.
;; run: f(7, 3), f(-7, 3) throws
;; calls: abort(2)
;; removed: check 1
;; show: nothing
(func $f (export "f") (param $x i32) (param $n i32)
  (if (i32.ge_u (i32.rem_u (local.get $x) (local.get $n)) (local.get $n))
    (then (call $abort (i32.const 1)) (unreachable)))
  (if (i32.ge_u (i32.rem_s (local.get $x) (local.get $n)) (local.get $n))
    (then (call $abort (i32.const 2)) (unreachable))))

;; A mask goes if it clears no bit that can be set.
;; run: f(-1) = 510
(func $f (export "f") (param $x i32) (result i32)
  (i32.add
    (i32.and (i32.shr_u (local.get $x) (i32.const 24)) (i32.const 255))
    (i32.and (i32.shr_u (local.get $x) (i32.const 23)) (i32.const 255))))
;; expect: code 23 -> 19 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 24
;;     i32.shr_u
;;     local.get 0
;;     i32.const 23
;;     i32.shr_u
;;     i32.const 255
;;     i32.and
;;     i32.add)

;; Division is unsigned only where neither side can be negative.
;; run: f(-9) = 214748361
(func $f (export "f") (param $x i32) (result i32)
  (i32.add
    (i32.div_s (i32.shr_u (local.get $x) (i32.const 1)) (i32.const 10))
    (i32.div_s (local.get $x) (i32.const 3))))
;; expect: code 18 -> 18 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.shr_u
;;     i32.const 10
;;     i32.div_u
;;     local.get 0
;;     i32.const 3
;;     i32.div_s
;;     i32.add)

;; An addition becomes an offset only if it cannot wrap.
;; run: bounded(-1) = 0, wrapping(-4) = 0, reached(8) = 0, reached(-4) traps
(func $bounded (export "bounded") (param $i i32) (result i32)
  (i32.load (i32.add (i32.and (local.get $i) (i32.const 1020)) (i32.const 64))))
(func $wrapping (export "wrapping") (param $p i32) (result i32)
  (i32.load (i32.add (local.get $p) (i32.const 8))))
(func $reached (export "reached") (param $p i32) (result i32)
  (i32.add (i32.load offset=8 (local.get $p)) (i32.load (i32.add (local.get $p) (i32.const 4)))))
;; expect: code 45 -> 38 bytes
;;   (func $bounded (param i32) (result i32)
;;     local.get 0
;;     i32.const 1020
;;     i32.and
;;     i32.load offset=64)
;;   (func $wrapping (param i32) (result i32)
;;     local.get 0
;;     i32.const 8
;;     i32.add
;;     i32.load)
;;   (func $reached (param i32) (result i32)
;;     local.get 0
;;     i32.load offset=8
;;     local.get 0
;;     i32.load offset=4
;;     i32.add)

;; Orderings that hold for small numbers fail at the ends of i32.
;; run: sum(2147483647) = 0, difference(-2147483648, 1) = 0, half(-2) = 0, masked(-1, 1) = 0
;; show: nothing
(func (export "sum") (param $x i32) (result i32)
  (i32.gt_s (i32.add (local.get $x) (i32.const 1)) (local.get $x)))
(func (export "difference") (param $x i32) (param $y i32) (result i32)
  (i32.le_s (i32.sub (local.get $x) (i32.and (local.get $y) (i32.const 255))) (local.get $x)))
(func (export "half") (param $x i32) (result i32)
  (i32.le_u (i32.shr_s (local.get $x) (i32.const 1)) (local.get $x)))
(func (export "masked") (param $x i32) (param $y i32) (result i32)
  (i32.le_s (i32.and (local.get $x) (local.get $y)) (local.get $x)))

;; A negative constant moves into an offset that can take it, if the sum cannot wrap.
;; passes: propagate-ranges
;; run: f(0) = 7, g(0) traps
(module
  (memory 1)
  (data (i32.const 20) "\07")
  (func $f (export "f") (param i32) (result i32)
    (i32.load8_u offset=20 (i32.add (i32.or (local.get 0) (i32.const 8)) (i32.const -8))))
  (func $g (export "g") (param i32) (result i32)
    (i32.load8_u offset=20 (i32.add (i32.or (local.get 0) (i32.const 4)) (i32.const -8)))))
;; expect: code 29 -> 26 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 8
;;     i32.or
;;     i32.load8_u offset=12)
;;   (func $g (param i32) (result i32)
;;     local.get 0
;;     i32.const 4
;;     i32.or
;;     i32.const -8
;;     i32.add
;;     i32.load8_u offset=20)
