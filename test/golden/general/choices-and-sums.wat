;; shared
(memory (export "memory") 1)

;; A branch between two cheap integers becomes a select.
;; passes: convert-branches merge-blocks
;; run: f(6) = 3, f(7) = 11
;; has: select
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (i32.and (local.get 0) (i32.const 1))
    (then (i32.xor (local.get 0) (i32.const 12)))
    (else (i32.shr_u (local.get 0) (i32.const 1)))))
;; expect: code 23 -> 20 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 12
;;     i32.xor
;;     local.get 0
;;     i32.const 1
;;     i32.shr_u
;;     local.get 0
;;     i32.const 1
;;     i32.and
;;     select)

;; An arm that may trap stays behind its branch.
;; passes: convert-branches merge-blocks
;; run: f(65536) = 0
;; lacks: select
;; show: nothing
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (i32.lt_u (local.get 0) (i32.const 100))
    (then (i32.load (local.get 0)))
    (else (i32.const 0))))

;; The constants of a sum meet, through a shift too, whose count is taken modulo 32.
;; passes: reassociate
;; run: f(100, 3) = 120
;; has: i32.const 8
(func $main/f (export "f") (param $base i32) (param $i i32) (result i32)
  (i32.add (i32.add (local.get $base) (i32.const 16))
           (i32.shl (i32.sub (local.get $i) (i32.const 2)) (i32.const 34))))
;; expect: code 18 -> 15 bytes
;;   (func $main/f (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.const 34
;;     i32.shl
;;     i32.add
;;     i32.const 8
;;     i32.add)

;; A shift that has another user keeps its operand.
;; passes: reassociate
;; run: f(100, 3) = 480
;; show: nothing
(func $main/f (export "f") (param $base i32) (param $i i32) (result i32) (local $at i32)
  (local.set $at (i32.shl (i32.sub (local.get $i) (i32.const 2)) (i32.const 2)))
  (i32.mul (i32.add (i32.add (local.get $base) (i32.const 16)) (local.get $at)) (local.get $at)))

;; The term that takes longest is added last.
;; passes: reassociate
;; run: f(2, 3, 4) = 15
(func $main/f (export "f") (param i32 i32 i32) (result i32)
  (i32.add (i32.add (i32.mul (i32.mul (local.get 0) (local.get 0)) (local.get 0)) (local.get 1)) (local.get 2)))
;; expect: code 18 -> 18 bytes
;;   (func $main/f (param i32 i32 i32) (result i32)
;;     local.get 1
;;     local.get 2
;;     i32.add
;;     local.get 0
;;     local.get 0
;;     i32.mul
;;     local.get 0
;;     i32.mul
;;     i32.add)
