;; shared
;; passes: merge-blocks split-long-calls
(import "host" "log" (func $log (param i32)))

;; An entry point's loop nest, with what follows it, resumes in a new function and loses no state.
;; run: f(1) = 3, f(100000), f(3) = 15
;; calls: log(1), log(1), log(100000), log(100000), log(3), log(3)
;; options: {"debugNames": true}
;; has: ~resume
(func $main/f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
  (call $log (local.get $n))
  (loop $rows
    (local.set $j (i32.const 0))
    (loop $columns
      (local.set $sum (i32.add (local.get $sum) (i32.add (local.get $i) (i32.add (local.get $j) (i32.const 1)))))
      (br_if $columns (i32.lt_u (local.tee $j (i32.add (local.get $j) (i32.const 1))) (i32.const 2))))
    (br_if $rows (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (call $log (local.get $i))
  (local.get $sum))
;; expect: code 63 -> 110 bytes
;;   (global $~iterations (mut i64) i64.const 128)
;;   (func $main/f (param i32) (result i32)
;;     local.get 0
;;     call $log
;;     local.get 0
;;     i32.const 0
;;     i32.const 0
;;     call $main/f~resume)
;;   (func $main/f~resume (param i32 i32 i32) (result i32)
;;     (local i32 i64 i64)
;;     block
;;       loop
;;         i32.const 0
;;         local.set 3
;;         loop
;;           local.get 2
;;           local.get 1
;;           local.get 3
;;           i32.const 1
;;           i32.add
;;           i32.add
;;           i32.add
;;           local.set 2
;;           local.get 3
;;           i32.const 1
;;           i32.add
;;           local.tee 3
;;           i32.const 2
;;           i32.lt_u
;;           br_if 0
;;         end
;;         local.get 1
;;         i32.const 1
;;         i32.add
;;         local.tee 1
;;         local.get 0
;;         i32.lt_u
;;         if
;;           global.get $~iterations
;;           local.tee 4
;;           i64.const 1
;;           i64.add
;;           local.tee 5
;;           global.set $~iterations
;;           local.get 4
;;           local.get 5
;;           i64.and
;;           i64.eqz
;;           br_if 2
;;           br 1
;;         end
;;       end
;;       local.get 1
;;       call $log
;;       local.get 2
;;       return
;;     end
;;     local.get 0
;;     local.get 1
;;     local.get 2
;;     call $main/f~resume)

;; A tail call after the loop must go on releasing the entry point's frame.
;; run: f(200000) = 0
;; show: nothing
(table 1 funcref)
(elem (i32.const 0) $main/f)
(func $main/f (export "f") (param $n i32) (result i32) (local $i i32) (local $j i32)
  (loop $rows
    (local.set $j (i32.const 0))
    (loop $columns
      (if (i32.eq (i32.mul (i32.xor (local.get $i) (local.get $j)) (local.get $n)) (i32.const -7))
        (then (call $log (local.get $j))))
      (br_if $columns (i32.lt_u (local.tee $j (i32.add (local.get $j) (i32.const 1))) (i32.const 2))))
    (br_if $rows (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 2))))
  (if (i32.eqz (local.get $n)) (then (return (i32.const 0))))
  (return_call_indirect (param i32) (result i32) (i32.sub (local.get $n) (i32.const 1)) (i32.const 0)))
