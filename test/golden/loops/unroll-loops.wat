;; shared
;; passes: merge-blocks unroll-loops

;; A loop with three iterations becomes three copies.
;; run: f(1) = 5, f(2) = 140
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
  (loop $outer
    (local.set $j (i32.const 0))
    (block $done (loop $inner
      (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 3)) (local.get $j)))
      (br_if $inner (i32.lt_s (local.tee $j (i32.add (local.get $j) (i32.const 1))) (i32.const 3)))))
    (br_if $outer (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))
;; expect: code 55 -> 37 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     loop (result i32)
;;       local.get 2
;;       i32.const 9
;;       i32.mul
;;       i32.const 1
;;       i32.add
;;       i32.const 3
;;       i32.mul
;;       i32.const 2
;;       i32.add
;;       local.tee 2
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end)

;; Each copy keeps the other exits.
;; run: f(1) = 1, f(3)
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
  (loop $outer
    (local.set $j (i32.const 0))
    (block $done (loop $inner
      (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 3)) (local.get $j)))
      (br_if $done (i32.eq (local.get $j) (local.get $n)))
      (br_if $inner (i32.ne (local.tee $j (i32.add (local.get $j) (i32.const 1))) (i32.const 4)))))
    (br_if $outer (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))

;; The count follows a counter that wraps around.
;; run: f(1) = -1073741824
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
  (loop $outer
    (local.set $j (i32.const 0))
    (block $done (loop $inner
      (local.set $sum (local.get $j))
      (br_if $inner (local.tee $j (i32.add (local.get $j) (i32.const 0x40000000))))))
    (br_if $outer (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))

;; A counter that some iterations step twice has no constant count.
;; run: f(2) = 47
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
  (loop $outer
    (local.set $j (i32.const 0))
    (block $done (loop $inner
      (br_if $done (i32.ge_u (local.get $j) (i32.const 3)))
      (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 3)) (local.get $j)))
      (if (local.get $i) (then (local.set $j (i32.add (local.get $j) (i32.const 2))) (br $inner)))
      (local.set $j (i32.add (local.get $j) (i32.const 1)))
      (br $inner)))
    (br_if $outer (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))
