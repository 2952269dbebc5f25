;; shared
;; passes: simplify-arithmetic merge-blocks form-switches merge-blocks
(import "host" "log" (func $log (param i32) (result i32)))

;; Dense cases become a table, whose holes lead to the default.
;; run: f(9) = 0, f(10) = 1, f(12) = 0, f(15) = 2, f(16) = 0, f(-1) = 0
;; calls: log(1), log(4)
;; has: br_table
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 10)) (then (return (call $log (i32.const 1)))))
  (if (i32.eq (local.get 0) (i32.const 11)) (then (return (call $log (i32.const 2)))))
  (if (i32.eq (local.get 0) (i32.const 13)) (then (return (call $log (i32.const 3)))))
  (if (i32.eq (local.get 0) (i32.const 15)) (then (return (call $log (i32.const 4)))))
  (i32.const 0))
;; expect: code 58 -> 55 bytes
;;   (func $f (param i32) (result i32)
;;     block
;;       block
;;         block
;;           block
;;             block
;;               local.get 0
;;               i32.const 10
;;               i32.sub
;;               br_table 1 2 0 3 0 4 0
;;             end
;;             i32.const 0
;;             return
;;           end
;;           i32.const 1
;;           call $log
;;           return
;;         end
;;         i32.const 2
;;         call $log
;;         return
;;       end
;;       i32.const 3
;;       call $log
;;       return
;;     end
;;     i32.const 4
;;     call $log)

;; Cases that share one target become a bit test, which also rejects values that wrap around the mask.
;; run: f(9) = 1, f(11) = 0, f(32) = 2, f(41) = 0, f(73) = 0
;; has: i32.shr_u
(func $f (export "f") (param i32) (result i32)
  (block $space
    (br_if $space (i32.eq (local.get 0) (i32.const 9)))
    (br_if $space (i32.eq (local.get 0) (i32.const 13)))
    (br_if $space (i32.eq (local.get 0) (i32.const 32)))
    (return (i32.const 0)))
  (call $log (local.get 0)))
;; expect: code 35 -> 36 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 8388625
;;     local.get 0
;;     i32.const 9
;;     i32.sub
;;     local.tee 1
;;     i32.shr_u
;;     local.get 1
;;     i32.const 24
;;     i32.lt_u
;;     i32.and
;;     i32.eqz
;;     if
;;       i32.const 0
;;       return
;;     end
;;     local.get 0
;;     call $log)

;; Constant results are packed into a constant.
;; run: f(0) = 0, f(1) = 31, f(2) = 28, f(4) = 30, f(5) = 31, f(6) = 0
;; lacks: br_table
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 1)) (then (return (i32.const 31))))
  (if (i32.eq (local.get 0) (i32.const 2)) (then (return (i32.const 28))))
  (if (i32.eq (local.get 0) (i32.const 3)) (then (return (i32.const 31))))
  (if (i32.eq (local.get 0) (i32.const 4)) (then (return (i32.const 30))))
  (if (i32.eq (local.get 0) (i32.const 5)) (then (return (i32.const 31))))
  (i32.const 0))
;; expect: code 61 -> 34 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 0
;;     local.get 0
;;     i32.const 1
;;     i32.sub
;;     local.tee 0
;;     i32.const 5
;;     i32.ge_u
;;     br_if 0
;;     drop
;;     i32.const 947
;;     local.get 0
;;     i32.const 1
;;     i32.shl
;;     i32.shr_u
;;     i32.const 3
;;     i32.and
;;     i32.const 28
;;     i32.add)

;; Constant results on a line are computed.
;; run: f(3) = 0, f(4) = 100, f(7) = 70, f(8) = 0
;; has: i32.mul
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 4)) (then (return (i32.const 100))))
  (if (i32.eq (local.get 0) (i32.const 5)) (then (return (i32.const 90))))
  (if (i32.eq (local.get 0) (i32.const 6)) (then (return (i32.const 80))))
  (if (i32.eq (local.get 0) (i32.const 7)) (then (return (i32.const 70))))
  (i32.const 0))
;; expect: code 54 -> 28 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 0
;;     local.get 0
;;     i32.const 4
;;     i32.sub
;;     local.tee 0
;;     i32.const 4
;;     i32.ge_u
;;     br_if 0
;;     drop
;;     local.get 0
;;     i32.const -10
;;     i32.mul
;;     i32.const 100
;;     i32.add)

;; Many distant cases are searched, negative ones included.
;; run: f(-500) = 1, f(0) = 0, f(100) = 2, f(4000) = 5, f(4001) = 0, f(64000) = 9
;; has: i32.lt_u
;; show: nothing
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const -500)) (then (return (i32.const 1))))
  (if (i32.eq (local.get 0) (i32.const 100)) (then (return (i32.const 2))))
  (if (i32.eq (local.get 0) (i32.const 1000)) (then (return (i32.const 3))))
  (if (i32.eq (local.get 0) (i32.const 2000)) (then (return (i32.const 4))))
  (if (i32.eq (local.get 0) (i32.const 4000)) (then (return (i32.const 5))))
  (if (i32.eq (local.get 0) (i32.const 8000)) (then (return (i32.const 6))))
  (if (i32.eq (local.get 0) (i32.const 16000)) (then (return (i32.const 7))))
  (if (i32.eq (local.get 0) (i32.const 32000)) (then (return (i32.const 8))))
  (if (i32.eq (local.get 0) (i32.const 64000)) (then (return (i32.const 9))))
  (i32.const 0))

;; The first of two tests for one value wins, also against a range.
;; run: f(1) = 1, f(2) = 2, f(3) = 3, f(5) = 4, f(6) = 5
;; calls: log(1), log(2), log(2), log(4), log(5)
;; show: nothing
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 1)) (then (return (call $log (i32.const 1)))))
  (if (i32.lt_u (local.get 0) (i32.const 4)) (then (return (call $log (i32.const 2)))))
  (if (i32.eq (local.get 0) (i32.const 3)) (then (return (call $log (i32.const 3)))))
  (if (i32.eq (local.get 0) (i32.const 5)) (then (return (call $log (i32.const 4)))))
  (if (i32.eq (local.get 0) (i32.const 6)) (then (return (call $log (i32.const 5)))))
  (i32.const 0))

;; A block that does more than test ends the chain.
;; run: f(1) = 1, f(3) = 3, f(4) = 5
;; calls: log(1), log(9), log(3), log(9), log(4)
;; lacks: br_table
;; show: nothing
(func $f (export "f") (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 1)) (then (return (call $log (i32.const 1)))))
  (if (i32.eq (local.get 0) (i32.const 2)) (then (return (call $log (i32.const 2)))))
  (drop (call $log (i32.const 9)))
  (if (i32.eq (local.get 0) (i32.const 3)) (then (return (call $log (i32.const 3)))))
  (if (i32.eq (local.get 0) (i32.const 4)) (then (return (call $log (i32.const 4)))))
  (i32.const 0))

;; So does a test whose result is used again.
;; run: f(3) = 1, f(4) = 2, f(9) = 0
;; calls: log(1), log(4)
;; show: nothing
(func $f (export "f") (param i32) (result i32) (local $is i32)
  (if (i32.eq (local.get 0) (i32.const 1)) (then (return (call $log (i32.const 1)))))
  (if (i32.eq (local.get 0) (i32.const 2)) (then (return (call $log (i32.const 2)))))
  (if (local.tee $is (i32.eq (local.get 0) (i32.const 3))) (then (return (call $log (local.get $is)))))
  (if (i32.eq (local.get 0) (i32.const 4)) (then (return (call $log (i32.const 4)))))
  (if (i32.eq (local.get 0) (i32.const 5)) (then (return (call $log (i32.const 5)))))
  (local.get $is))
