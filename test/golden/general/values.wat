;; Finding the values that are constant, repeated or unused.
;; shared
(import "host" "log" (func $log (param i32) (result i32)))
(memory (export "memory") 1)

;; A shift by the width, and a mask of bits that are known, do nothing.
;; passes: remove-no-ops
;; run: f(0) = 0
(func $f (export "f") (param i32) (result i32)
  (i32.shl (i32.and (i32.load8_u (local.get 0)) (i32.const 255)) (i32.const 32)))
;; expect: code 16 -> 9 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.load8_u)

;; A 64-bit shift by 32 does something, and so does masking a signed load.
;; passes: remove-no-ops
;; run: f(0) = 1095216660480
(data (i32.const 0) "\ff")
(func $f (export "f") (param i32) (result i64)
  (i64.shl (i64.and (i64.load8_s (local.get 0)) (i64.const 255)) (i64.const 32)))
;; expect: code 16 -> 16 bytes
;;   (func $f (param i32) (result i64)
;;     local.get 0
;;     i64.load8_s
;;     i64.const 255
;;     i64.and
;;     i64.const 32
;;     i64.shl)

;; Unused arithmetic goes, also around a loop.
;; passes: remove-dead-code
;; run: f(3)
;; lacks: mul
(func $f (export "f") (param i32) (local i32)
  (loop $again
    (local.set 1 (i32.mul (local.get 1) (local.get 0)))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
;; expect: code 25 -> 16 bytes
;;   (func $f (param i32)
;;     loop
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)

;; What may trap stays although it is unused.
;; passes: remove-dead-code
;; run: divide(0) traps, negate(-2147483648) traps, edge() traps
(func $divide (export "divide") (param i32) (drop (i32.div_u (i32.const 1) (local.get 0))))
(func $negate (export "negate") (param i32) (drop (i32.div_s (local.get 0) (i32.const -1))))
(func $edge (export "edge") (drop (i32.load (i32.const 65533))))
;; expect: code 30 -> 30 bytes
;;   (func $divide (param i32)
;;     i32.const 1
;;     local.get 0
;;     i32.div_u
;;     drop)
;;   (func $negate (param i32)
;;     local.get 0
;;     i32.const -1
;;     i32.div_s
;;     drop)
;;   (func $edge
;;     i32.const 65533
;;     i32.load
;;     drop)

;; Constants can rule the trap out.
;; passes: remove-dead-code
;; run: f(1)
;; lacks: drop
(func $f (export "f") (param i32)
  (drop (i32.div_s (local.get 0) (i32.const 3)))
  (drop (i32.load (i32.const 65532))))
;; expect: code 18 -> 4 bytes
;;   (func $f (param i32))

;; An unused call goes only if it is sure to finish and do nothing.
;; passes: remove-dead-code
;; run: f(0)
;; show: f
;; has: call $spin
;; lacks: call $pure
(func $pure (param i32) (result i32) (i32.popcnt (local.get 0)))
(func $spin (param i32) (loop $again (br_if $again (local.get 0))))
(func $f (export "f") (param i32) (drop (call $pure (local.get 0))) (call $spin (local.get 0)))
;; expect: code 29 -> 22 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     call $spin)

;; A flag that only a dead branch could change is constant.
;; passes: propagate-constants merge-blocks
;; run: f(3) = 1
;; lacks: call $log
(func $f (export "f") (param i32) (result i32) (local $flag i32)
  (local.set $flag (i32.const 1))
  (loop $again
    (if (i32.ne (local.get $flag) (i32.const 1)) (then (local.set $flag (call $log (i32.const 0)))))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
  (local.get $flag))
;; expect: code 38 -> 18 bytes
;;   (func $f (param i32) (result i32)
;;     loop (result i32)
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;       i32.const 1
;;     end)

;; One that a live branch changes is not.
;; passes: propagate-constants
;; run: f(1) = 2, f(3) = 8
(func $f (export "f") (param i32) (result i32) (local $power i32)
  (local.set $power (i32.const 1))
  (loop $again
    (local.set $power (i32.shl (local.get $power) (i32.const 1)))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
  (local.get $power))
;; expect: code 31 -> 29 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 1
;;     local.set 1
;;     loop (result i32)
;;       local.get 1
;;       i32.const 1
;;       i32.shl
;;       local.tee 1
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)

;; A division is done once, and a product whichever way round.
;; passes: number-values
;; run: f(6, 3) = 40, f(1, 0) traps
(func $f (export "f") (param i32 i32) (result i32)
  (i32.add
    (i32.add (i32.div_u (local.get 0) (local.get 1)) (i32.mul (local.get 0) (local.get 1)))
    (i32.add (i32.div_u (local.get 0) (local.get 1)) (i32.mul (local.get 1) (local.get 0)))))
;; expect: code 27 -> 20 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.div_u
;;     local.get 0
;;     local.get 1
;;     i32.mul
;;     i32.add
;;     local.tee 0
;;     local.get 0
;;     i32.add)

;; A value from one arm is not there in the other.
;; passes: number-values
;; run: f(0, 3) = 10, f(1, 3) = 9
(func $f (export "f") (param i32 i32) (result i32)
  (if (result i32) (local.get 0)
    (then (i32.mul (local.get 1) (local.get 1)))
    (else (i32.add (i32.mul (local.get 1) (local.get 1)) (i32.const 1)))))
;; expect: code 23 -> 23 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       local.get 1
;;       i32.mul
;;       return
;;     end
;;     local.get 1
;;     local.get 1
;;     i32.mul
;;     i32.const 1
;;     i32.add)

;; Loads and host calls are repeated.
;; passes: number-values
;; run: f(0) = 2
;; calls: log(0), log(0)
(func $f (export "f") (param i32) (result i32)
  (i32.store (local.get 0) (call $log (i32.load (local.get 0))))
  (drop (call $log (i32.const 0)))
  (i32.add (i32.load (local.get 0)) (i32.const 1)))
;; expect: code 29 -> 29 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     local.get 0
;;     i32.load
;;     call $log
;;     i32.store
;;     i32.const 0
;;     call $log
;;     drop
;;     local.get 0
;;     i32.load
;;     i32.const 1
;;     i32.add)

;; Two new objects are not one.
;; passes: number-values
;; run: f() = 0
(module
  (type $box (struct (field i32)))
  (func $f (export "f") (result i32)
    (ref.eq (struct.new $box (i32.const 1)) (struct.new $box (i32.const 1)))))
;; expect: code 15 -> 15 bytes
;;   (func $f (result i32)
;;     i32.const 1
;;     struct.new $box
;;     i32.const 1
;;     struct.new $box
;;     ref.eq)

;; Constants gather, and cheaper operations take over.
;; passes: simplify-arithmetic
;; run: f(5) = 48, g(200) = 1
(func $f (export "f") (param i32) (result i32)
  (i32.mul (i32.const 8) (i32.sub (i32.add (local.get 0) (i32.const 3)) (i32.const 2))))
(func $g (export "g") (param i32) (result i32)
  (i32.eqz (i32.lt_u (i32.rem_u (local.get 0) (i32.const 16)) (i32.const 4))))
;; expect: code 27 -> 23 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.add
;;     i32.const 3
;;     i32.shl)
;;   (func $g (param i32) (result i32)
;;     local.get 0
;;     i32.const 15
;;     i32.and
;;     i32.const 4
;;     i32.ge_u)

;; A constant address takes its offset only if the sum does not wrap.
;; passes: simplify-arithmetic
;; run: near() = 0, far() traps
(func $near (export "near") (result i32) (i32.load offset=8 (i32.const 4)))
(func $far (export "far") (result i32) (i32.load offset=8 (i32.const -4)))
;; expect: code 17 -> 17 bytes
;;   (func $near (result i32)
;;     i32.const 12
;;     i32.load)
;;   (func $far (result i32)
;;     i32.const -4
;;     i32.load offset=8)

;; A narrow store needs no mask for the bits that it drops, but does for the others.
;; passes: simplify-arithmetic
;; run: f(-1) = 65535, g(-1) = 255
(func $f (export "f") (param i32) (result i32)
  (i32.store16 (i32.const 0) (i32.and (local.get 0) (i32.const 0xffff)))
  (i32.load (i32.const 0)))
(func $g (export "g") (param i32) (result i32)
  (i32.store16 (i32.const 8) (i32.and (local.get 0) (i32.const 0xff)))
  (i32.load (i32.const 8)))
;; expect: code 40 -> 35 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 0
;;     local.get 0
;;     i32.store16
;;     i32.const 0
;;     i32.load)
;;   (func $g (param i32) (result i32)
;;     i32.const 8
;;     local.get 0
;;     i32.const 255
;;     i32.and
;;     i32.store16
;;     i32.const 8
;;     i32.load)

;; Shifts become a sign extension only in a module that may use one.
;; passes: simplify-arithmetic
;; run: f(255) = -1
;; lacks: extend8_s
(func $f (export "f") (param i32) (result i32)
  (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24)))
;; expect: code 12 -> 12 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 24
;;     i32.shl
;;     i32.const 24
;;     i32.shr_s)
