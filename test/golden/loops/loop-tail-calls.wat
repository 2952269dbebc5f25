;; shared
;; passes: merge-blocks loop-tail-calls merge-blocks
(global $g (export "g") (mut i32) (i32.const 0))

;; A product is accumulated on the way down.
;; run: f(0) = 1, f(5) = 120
;; has: loop
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (i32.mul (local.get $n) (call $f (i32.sub (local.get $n) (i32.const 1)))))
;; expect: code 23 -> 75 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32 i32 i32)
;;     block
;;       i32.const 4096
;;       local.set 2
;;       i32.const 1
;;       local.set 4
;;       loop
;;         local.get 0
;;         local.set 1
;;         local.get 4
;;         local.set 3
;;         local.get 1
;;         if
;;           local.get 2
;;           i32.const 1
;;           i32.sub
;;           local.tee 2
;;           local.get 3
;;           local.get 1
;;           i32.mul
;;           local.set 4
;;           local.get 1
;;           i32.const 1
;;           i32.sub
;;           local.set 0
;;           br_if 1
;;           br 2
;;         end
;;       end
;;       i32.const 1
;;       local.get 3
;;       i32.mul
;;       return
;;     end
;;     local.get 1
;;     local.get 0
;;     call $f
;;     i32.mul
;;     local.get 3
;;     i32.mul)

;; The accumulator survives the real call that every 4,096th one is.
;; run: f(9000) = 40504501
;; has: loop
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (i32.add (call $f (i32.sub (local.get $n) (i32.const 1))) (local.get $n)))

;; An endless recursion still exhausts the stack.
;; run: f(1) traps
;; has: loop
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (call $f (local.get $n)))

;; Subtraction is not associative.
;; run: f(4) = 3
;; lacks: loop
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (i32.sub (local.get $n) (call $f (i32.sub (local.get $n) (i32.const 1)))))

;; Nor are two operations together.
;; run: f(3) = 15
;; lacks: loop
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (i32.add (i32.mul (call $f (i32.sub (local.get $n) (i32.const 1))) (i32.const 2)) (i32.const 1)))

;; What is read after the call cannot be read before it.
;; run: f(3) = 13
;; lacks: loop
;; show: nothing
(func $f (export "f") (param $n i32) (result i32)
  (global.set $g (i32.add (global.get $g) (i32.const 1)))
  (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
  (i32.add (call $f (i32.sub (local.get $n) (i32.const 1))) (global.get $g)))
