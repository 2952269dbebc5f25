;; Which values are passed on the operand stack.
;; shared
;; passes: remove-dead-code
(import "host" "log" (func $log (param i32) (result i32)))
(memory (export "memory") 1)
(data (i32.const 0) "\05\00\00\00\07")

;; Loads and calls nest in their users.
;; run: f(0) = 6
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (local.set 1 (i32.load (local.get 0)))
  (local.set 2 (call $log (local.get 0)))
  (i32.add (local.get 1) (local.get 2)))
;; expect: code 24 -> 14 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.load
;;     local.get 0
;;     call $log
;;     i32.add)

;; Two loads change places to match the order of the operands.
;; run: f(0) = 2
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (local.set 1 (i32.load (local.get 0)))
  (local.set 2 (i32.load offset=4 (local.get 0)))
  (i32.sub (local.get 2) (local.get 1)))
;; expect: code 25 -> 15 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.load offset=4
;;     local.get 0
;;     i32.load
;;     i32.sub)

;; A load does not pass a store. It waits on the stack instead.
;; run: f(0) = 6
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local i32)
  (local.set 1 (i32.load (local.get 0)))
  (i32.store (local.get 0) (i32.const 100))
  (i32.add (local.get 1) (i32.const 1)))
;; expect: code 26 -> 20 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.load
;;     local.get 0
;;     i32.const 100
;;     i32.store
;;     i32.const 1
;;     i32.add)

;; A division that may trap does not pass a store.
;; run: f(0) traps
(func $f (export "f") (param i32) (result i32) (local i32)
  (local.set 1 (i32.div_u (i32.const 1) (local.get 0)))
  (i32.store (i32.const 8) (i32.const 100))
  (i32.sub (i32.load (i32.const 8)) (local.get 1)))
;; expect: code 29 -> 27 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 1
;;     local.get 0
;;     i32.div_u
;;     local.set 0
;;     i32.const 8
;;     i32.const 100
;;     i32.store
;;     i32.const 8
;;     i32.load
;;     local.get 0
;;     i32.sub)

;; Calls keep their order, so the operands of a comparison are mirrored.
;; run: f() = 0
;; calls: log(1), log(2)
;; has: i32.gt_u
(func $f (export "f") (result i32) (local i32)
  (local.set 0 (call $log (i32.const 1)))
  (i32.lt_u (call $log (i32.const 2)) (local.get 0)))
;; expect: code 19 -> 13 bytes
;;   (func $f (result i32)
;;     i32.const 1
;;     call $log
;;     i32.const 2
;;     call $log
;;     i32.gt_u)

;; A subtraction cannot be mirrored, so one result goes through a local.
;; run: f() = 1
;; calls: log(1), log(2)
(func $f (export "f") (result i32) (local i32)
  (local.set 0 (call $log (i32.const 1)))
  (i32.sub (call $log (i32.const 2)) (local.get 0)))
;; expect: code 19 -> 19 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $log
;;     local.set 0
;;     i32.const 2
;;     call $log
;;     local.get 0
;;     i32.sub)

;; The use that runs first gets the tee.
;; run: f(4) = 2
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local i32)
  (local.set 1 (call $log (local.get 0)))
  (i32.store (local.get 1) (i32.mul (local.get 1) (i32.const 3)))
  (i32.add (local.get 1) (local.get 1)))
;; expect: code 27 -> 23 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $log
;;     local.tee 0
;;     local.get 0
;;     i32.const 3
;;     i32.mul
;;     i32.store
;;     local.get 0
;;     local.get 0
;;     i32.add)

;; A value waits beneath an if and a loop.
;; run: f(0) = 1, f(3) = 2
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local i32)
  (local.set 1 (call $log (local.get 0)))
  (if (local.get 0)
    (then (loop $again (br_if $again (i32.lt_u (call $log (i32.const 0)) (i32.const 5))))))
  (local.get 1))
;; expect: code 31 -> 25 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $log
;;     local.get 0
;;     if
;;       loop
;;         i32.const 0
;;         call $log
;;         i32.const 5
;;         i32.lt_u
;;         br_if 0
;;       end
;;     end)

;; An earlier operand goes before the if that computes a later one.
;; run: f(8, 0) = 1, f(8, 1) = 2
;; lacks: local.set
(func $f (export "f") (param i32 i32) (result i32) (local i32)
  (if (local.get 1)
    (then (local.set 2 (call $log (i32.const 1))))
    (else (local.set 2 (call $log (i32.const 2)))))
  (i32.store (local.get 0) (local.get 2))
  (i32.load (local.get 0)))
;; expect: code 36 -> 28 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     if (result i32)
;;       i32.const 1
;;       call $log
;;     else
;;       i32.const 2
;;       call $log
;;     end
;;     i32.store
;;     local.get 0
;;     i32.load)

;; A value that is used in a loop is still computed before it.
;; run: f(2) = 4
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (local.set 1 (i32.mul (local.get 0) (local.get 0)))
  (loop $again
    (br_if $again (i32.lt_u (local.tee 2 (call $log (i32.const 0))) (local.get 1))))
  (local.get 2))
;; expect: code 29 -> 29 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     local.get 0
;;     i32.mul
;;     local.set 0
;;     loop (result i32)
;;       i32.const 0
;;       call $log
;;       local.tee 1
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;       local.get 1
;;     end)

;; Several results stay on the stack when they are used in order, and not otherwise.
;; run: ordered() = -1, reversed() = 1, second() = 2
;; show: ordered reversed second
(func $pair (result i32 i32) (i32.const 1) (i32.const 2))
(func $ordered (export "ordered") (result i32) (i32.sub (call $pair)))
(func $reversed (export "reversed") (result i32) (local i32 i32)
  (call $pair) (local.set 1) (local.set 0)
  (i32.sub (local.get 1) (local.get 0)))
(func $second (export "second") (result i32) (local i32)
  (call $pair) (local.set 0) (drop) (local.get 0))
;; expect: code 42 -> 43 bytes
;;   (func $ordered (result i32)
;;     call $pair
;;     i32.sub)
;;   (func $reversed (result i32)
;;     (local i32 i32)
;;     call $pair
;;     local.set 0
;;     local.set 1
;;     local.get 0
;;     local.get 1
;;     i32.sub)
;;   (func $second (result i32)
;;     (local i32)
;;     call $pair
;;     local.set 0
;;     drop
;;     local.get 0)

;; An operand that a loop computes cannot go before that loop, so the loop's result does not wait.
;; run: f(1) = -6, f(9) = -5
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (local.set 2
    (block $done (result i32)
      (loop $again
        (local.set 1 (call $log (i32.const 0)))
        (if (i32.eq (local.get 1) (local.get 0))
          (then (br $done (i32.add (call $log (i32.const 1)) (i32.const 5)))))
        (br_if $again (i32.lt_u (local.get 1) (i32.const 3))))
      (i32.add (call $log (i32.const 2)) (i32.const 4))))
  (i32.sub (local.get 1) (local.get 2)))
;; expect: code 56 -> 59 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     block (result i32)
;;       block
;;         loop
;;           i32.const 0
;;           call $log
;;           local.tee 1
;;           local.get 0
;;           i32.ne
;;           if
;;             local.get 1
;;             i32.const 3
;;             i32.lt_u
;;             br_if 1
;;             br 2
;;           end
;;         end
;;         i32.const 1
;;         call $log
;;         i32.const 5
;;         i32.add
;;         br 1
;;       end
;;       i32.const 2
;;       call $log
;;       i32.const 4
;;       i32.add
;;     end
;;     local.set 0
;;     local.get 1
;;     local.get 0
;;     i32.sub)
