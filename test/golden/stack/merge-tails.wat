;; Paths that end alike share their last code.
;; shared
;; passes: merge-tails
;; level: Oz
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; A tail of every exit moves behind the block, and takes its operand as the result.
;; run: f(0), f(1)
;; has: if (result i32)
(func $f (export "f") (param i32)
  (if (local.get 0)
    (then (global.set $g (call $log (i32.const 1))) (call $note (i32.const 5)))
    (else (global.set $g (call $log (i32.const 2))) (call $note (i32.const 5))))
  (call $note (i32.const 6)))
;; expect: code 34 -> 26 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 1
;;     else
;;       i32.const 2
;;     end
;;     call $log
;;     global.set $g
;;     i32.const 5
;;     call $note
;;     i32.const 6
;;     call $note)

;; Returns share a tail that holds a whole block.
;; run: f(0) = 1, f(1) = 1, f(2) = 9
(func $f (export "f") (param i32) (result i32)
  (if (i32.eqz (local.get 0))
    (then
      (block (br_if 0 (global.get $g)) (call $note (i32.const 1000)))
      (return (i32.const 1))))
  (if (i32.eq (local.get 0) (i32.const 1))
    (then
      (global.set $g (local.get 0))
      (block (br_if 0 (global.get $g)) (call $note (i32.const 1000)))
      (return (i32.const 1))))
  (i32.const 9))
;; expect: code 54 -> 38 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if
;;       local.get 0
;;       i32.const 1
;;       i32.eq
;;       if
;;         local.get 0
;;         global.set $g
;;       else
;;         i32.const 9
;;         return
;;       end
;;     end
;;     global.get $g
;;     i32.eqz
;;     if
;;       i32.const 1000
;;       call $note
;;     end
;;     i32.const 1)

;; Traps share a tail.
;; run: f(0, 0) = 9, f(1, 0) traps, f(0, 1) traps
(func $f (export "f") (param i32 i32) (result i32)
  (if (local.get 0) (then (call $note (i32.const 100000)) (call $note (i32.const 200000)) (unreachable)))
  (if (local.get 1) (then (call $note (i32.const 100000)) (call $note (i32.const 200000)) (unreachable)))
  (i32.const 9))
;; expect: code 42 -> 30 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     i32.eqz
;;     if
;;       local.get 1
;;       br_if 0
;;       i32.const 9
;;       return
;;     end
;;     i32.const 100000
;;     call $note
;;     i32.const 200000
;;     call $note
;;     unreachable)

;; The missing `else` is an exit without the tail.
;; run: f(0, 0), f(1, 0), f(1, 1)
;; calls: note(6), note(2), note(100000), note(6), note(100000), note(6)
(func $f (export "f") (param i32 i32)
  (if $outer (local.get 0)
    (then
      (if (local.get 1) (then (call $note (i32.const 100000)) (br $outer)))
      (call $note (i32.const 2))
      (call $note (i32.const 100000))))
  (call $note (i32.const 6)))
;; expect: code 36 -> 29 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       i32.eqz
;;       if
;;         i32.const 2
;;         call $note
;;       end
;;       i32.const 100000
;;       call $note
;;     end
;;     i32.const 6
;;     call $note)

;; A tail does not leave the scope of a label that it names.
;; run: f(0) = 1, f(1) = 1
(func $f (export "f") (param i32) (result i32)
  (block $skip
    (if (local.get 0)
      (then (br_if $skip (global.get $g)) (call $note (i32.const 100000)) (return (i32.const 1))))
    (call $note (i32.const 2))
    (br_if $skip (global.get $g)) (call $note (i32.const 100000)) (return (i32.const 1)))
  (i32.const 2))
;; expect: code 44 -> 31 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.eqz
;;     if
;;       i32.const 2
;;       call $note
;;     end
;;     global.get $g
;;     i32.eqz
;;     if
;;       i32.const 100000
;;       call $note
;;       i32.const 1
;;       return
;;     end
;;     i32.const 2)

;; A call that throws does not leave its try.
;; run: f(0) = 2, f(1) = 2
(func $f (export "f") (param i32) (result i32)
  try
    (if (local.get 0) (then (call $note (i32.const 100000)) (call $throw) (return (i32.const 100000))))
    (call $note (i32.const 100000)) (call $throw) (return (i32.const 100000))
  catch_all
  end
  (i32.const 2))
;; expect: code 41 -> 41 bytes
;;   (func $f (param i32) (result i32)
;;     try
;;       local.get 0
;;       if
;;         i32.const 100000
;;         call $note
;;         call $throw
;;         i32.const 100000
;;         return
;;       end
;;       i32.const 100000
;;       call $note
;;       call $throw
;;       i32.const 100000
;;       return
;;     catch_all
;;     end
;;     i32.const 2)

;; A local without a default is not read outside the arm that sets it.
;; run: f(0), f(1)
(func $f (export "f") (param i32) (local $x (ref i31))
  (if (local.get 0)
    (then (local.set $x (ref.i31 (i32.const 1))) (call $note (i31.get_s (local.get $x))))
    (else (local.set $x (ref.i31 (i32.const 2))) (call $note (i31.get_s (local.get $x))))))
;; expect: code 37 -> 35 bytes
;;   (func $f (param i32)
;;     (local (ref i31))
;;     local.get 0
;;     if (result i32)
;;       i32.const 1
;;       ref.i31
;;       local.set 1
;;       local.get 1
;;       i31.get_s
;;     else
;;       i32.const 2
;;       ref.i31
;;       local.set 1
;;       local.get 1
;;       i31.get_s
;;     end
;;     call $note)

;; A tail takes several values from the code before it.
;; run: f(0), f(1)
;; has: local.set
(func $f (export "f") (param i32)
  (if (local.get 0)
    (then
      (i32.const 8) (i32.const 1)
      (call $note (i32.const 100000)) (call $note (i32.const 200000)) (i32.store))
    (else
      (i32.const 4) (i32.const 2)
      (call $note (i32.const 100000)) (call $note (i32.const 200000)) (i32.store))))
;; expect: code 48 -> 41 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 8
;;       i32.const 1
;;       local.set 1
;;     else
;;       i32.const 4
;;       i32.const 2
;;       local.set 1
;;     end
;;     local.get 1
;;     i32.const 100000
;;     call $note
;;     i32.const 200000
;;     call $note
;;     i32.store)

;; Identical cases of a switch become one, within the scope of their label.
;; run: f(0), f(1), f(2)
(func $f (export "f") (param i32)
  (block $default
    (block $second
      (block $first (br_table $first $second $default (local.get 0)))
      (br_if $default (global.get $g)) (call $note (i32.const 100000)) (return))
    (br_if $default (global.get $g)) (call $note (i32.const 100000)) (return))
  (call $note (i32.const 2)))
;; expect: code 46 -> 32 bytes
;;   (func $f (param i32)
;;     block
;;       block
;;         local.get 0
;;         i32.const 2
;;         i32.ge_u
;;         br_if 1
;;       end
;;       global.get $g
;;       br_if 0
;;       i32.const 100000
;;       call $note
;;       return
;;     end
;;     i32.const 2
;;     call $note)
