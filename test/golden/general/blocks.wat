;; Simplifying the control-flow graph.
;; shared
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "throw" (func $throw))

;; Each negation of a condition swaps the arms instead.
;; passes: fold-branches
;; run: f(0) = 20, f(5) = 10
;; lacks: eqz
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (i32.eqz (i32.eqz (local.get 0))) (then (i32.const 10)) (else (i32.const 20))))
;; expect: code 16 -> 13 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 10
;;     local.get 0
;;     br_if 0
;;     drop
;;     i32.const 20)

;; Only a comparison with zero is the same as its operand.
;; passes: fold-branches
;; run: f(0) = 10, f(1) = 20
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (i32.ne (local.get 0) (i32.const 1)) (then (i32.const 10)) (else (i32.const 20))))
;; expect: code 17 -> 16 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 10
;;     local.get 0
;;     i32.const 1
;;     i32.ne
;;     br_if 0
;;     drop
;;     i32.const 20)

;; A constant past the end of a table takes the default.
;; passes: fold-branches merge-blocks
;; run: f() = 3
;; lacks: br_table
(func $f (export "f") (result i32)
  (block $c (block $b (block $a (br_table $a $b $c (i32.const -1)))
      (return (i32.const 1)))
    (return (i32.const 2)))
  (i32.const 3))
;; expect: code 28 -> 6 bytes
;;   (func $f (result i32)
;;     i32.const 3)

;; A table with one case is a test for zero.
;; passes: fold-branches
;; run: f(0) = 1, f(1) = 2, f(-1) = 2
;; lacks: br_table
(func $f (export "f") (param i32) (result i32)
  (block $b (block $a (br_table $a $b (local.get 0))) (return (i32.const 1)))
  (i32.const 2))
;; expect: code 21 -> 13 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 2
;;     local.get 0
;;     br_if 0
;;     drop
;;     i32.const 1)

;; What follows a call that never returns goes.
;; passes: fold-branches
;; run: f() traps
;; lacks: call $log
(func $fail unreachable)
(func $f (export "f") (call $fail) (drop (call $log (i32.const 1))))
;; expect: code 15 -> 11 bytes
;;   (func $fail
;;     unreachable)
;;   (func $f
;;     call $fail
;;     unreachable)

;; A callee that leaves by a tail call does return.
;; passes: fold-branches
;; run: f()
;; calls: log(1), log(2)
;; show: f
(func $forward (result i32) (return_call $log (i32.const 1)))
(func $f (export "f") (drop (call $forward)) (drop (call $log (i32.const 2))))
;; expect: code 19 -> 19 bytes
;;   (func $f
;;     call $forward
;;     drop
;;     i32.const 2
;;     call $log
;;     drop)

;; A call that cannot throw needs no handler.
;; passes: fold-branches merge-blocks
;; run: f() = 1
;; lacks: catch_all
(func $one (result i32) (i32.const 1))
(func $f (export "f") (result i32)
  try (result i32) (call $one) catch_all (i32.const 2) end)
;; expect: code 17 -> 11 bytes
;;   (func $one (result i32)
;;     i32.const 1)
;;   (func $f (result i32)
;;     call $one)

;; A call that may throw, further down, keeps it.
;; passes: fold-branches merge-blocks
;; run: f() = 2
;; show: f
(func $one (result i32) (call $throw) (i32.const 1))
(func $f (export "f") (result i32)
  try (result i32) (call $one) catch_all (i32.const 2) end)
;; expect: code 19 -> 19 bytes
;;   (func $f (result i32)
;;     try (result i32)
;;       call $one
;;     catch_all
;;       i32.const 2
;;     end)

;; Nested empty arms collapse, and take their conditions with them.
;; passes: merge-blocks
;; run: f(1, 0) = 4
;; lacks: if
(func $f (export "f") (param i32 i32) (result i32)
  (if (local.get 0) (then (if (local.get 1) (then nop) (else nop))))
  (i32.const 4))
;; expect: code 19 -> 6 bytes
;;   (func $f (param i32 i32) (result i32)
;;     i32.const 4)

;; Two edges to one block that carry different values stay apart.
;; passes: merge-blocks
;; run: f(0) = 2, f(1) = 1
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (local.get 0) (then (i32.const 1)) (else (i32.const 2))))
;; expect: code 14 -> 13 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 1
;;     local.get 0
;;     br_if 0
;;     drop
;;     i32.const 2)

;; A join before a loop is not bypassed, since the loop uses its parameter.
;; passes: merge-blocks
;; run: f(0), f(1)
;; calls: log(8), log(7)
(func $f (export "f") (param i32) (local i32)
  (local.set 1 (if (result i32) (local.get 0) (then (i32.const 7)) (else (i32.const 8))))
  (loop $again (br_if $again (i32.eqz (call $log (local.get 1))))))
;; expect: code 28 -> 27 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.eqz
;;     if (result i32)
;;       i32.const 8
;;     else
;;       i32.const 7
;;     end
;;     local.set 0
;;     loop
;;       local.get 0
;;       call $log
;;       i32.eqz
;;       br_if 0
;;     end)

;; An empty endless loop stays.
;; passes: merge-blocks remove-dead-code
;; run: f(0)
;; has: loop
(func $f (export "f") (param i32)
  (if (local.get 0) (then (loop $spin (br $spin)))))
;; expect: code 14 -> 14 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     if
;;       loop
;;         br 0
;;       end
;;     end)
