;; Control flow takes its shortest form.
;; shared
;; passes: simplify-control
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; Unreachable code, unused blocks and the final return go.
;; run: f(4) = 4
;; lacks: block
;; lacks: return
(func $f (export "f") (param i32) (result i32)
  (block (loop (block (result i32) (local.get 0)) (return) (if (then (call $throw)))))
  (i32.const 9))
;; expect: code 23 -> 6 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0)

;; Branches on constants are decided.
;; run: f()
;; calls: note(2), note(4)
;; lacks: if
;; lacks: br_table
(func $f (export "f")
  (if (i32.const 0) (then (call $note (i32.const 1))) (else (call $note (i32.const 2))))
  (block $b
    (block $a (br_if $a (i32.const 0)) (br_table $a $b (i32.const 8)))
    (call $note (i32.const 3)))
  (call $note (i32.const 4)))
;; expect: code 42 -> 12 bytes
;;   (func $f
;;     i32.const 2
;;     call $note
;;     i32.const 4
;;     call $note)

;; An `if` on a constant passes its parameters through the missing arm.
;; run: f(3) = 3
;; lacks: i32.eqz
(func $f (export "f") (param i32) (result i32)
  (local.get 0)
  (if (param i32) (result i32) (i32.const 0) (then (i32.eqz))))
;; expect: code 12 -> 6 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0)

;; A branch that discards values is not the same as falling through.
;; run: f() = 2
;; has: br
(func $f (export "f") (result i32)
  (block (result i32) (call $log (i32.const 1)) (i32.const 2) (br 0))
  (call $log))
;; expect: code 17 -> 17 bytes
;;   (func $f (result i32)
;;     block (result i32)
;;       i32.const 1
;;       call $log
;;       i32.const 2
;;       br 0
;;     end
;;     call $log)

;; Blocks and branches become if and else.
;; run: f(0), f(5)
;; has: else
;; lacks: block
(func $f (export "f") (param i32)
  (block $done
    (block $other
      (br_if $other (i32.lt_s (local.get 0) (i32.const 3)))
      (call $note (i32.const 1))
      (br $done))
    (call $note (i32.const 2)))
  (call $note (i32.const 3)))
;; expect: code 31 -> 25 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 3
;;     i32.ge_s
;;     if
;;       i32.const 1
;;       call $note
;;     else
;;       i32.const 2
;;       call $note
;;     end
;;     i32.const 3
;;     call $note)

;; A float ordering is negated with eqz, for NaN's sake.
;; run: f(NaN), f(-1)
;; calls: note(1), note(2), note(2)
;; has: f64.lt
(func $f (export "f") (param f64)
  (block (br_if 0 (f64.lt (local.get 0) (f64.const 0))) (call $note (i32.const 1)))
  (call $note (i32.const 2)))
;; expect: code 29 -> 28 bytes
;;   (func $f (param f64)
;;     local.get 0
;;     f64.const 0
;;     f64.lt
;;     i32.eqz
;;     if
;;       i32.const 1
;;       call $note
;;     end
;;     i32.const 2
;;     call $note)

;; A br_if above a waiting value does not become an `if`.
;; run: f(0), f(1)
;; has: br_if
(func $f (export "f") (param i32)
  (block (i32.const 5) (br_if 0 (local.get 0)) (call $note))
  (call $note (i32.const 2)))
;; expect: code 19 -> 19 bytes
;;   (func $f (param i32)
;;     block
;;       i32.const 5
;;       local.get 0
;;       br_if 0
;;       call $note
;;     end
;;     i32.const 2
;;     call $note)

;; A loop that tests at its top needs no block around it.
;; run: f(2)
;; lacks: block
(func $f (export "f") (param i32)
  (block $exit
    (loop $again
      (br_if $exit (i32.eqz (local.get 0)))
      (call $note (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))
      (br $again)))
  (call $note (i32.const 9)))
;; expect: code 30 -> 27 bytes
;;   (func $f (param i32)
;;     loop
;;       local.get 0
;;       if
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.tee 0
;;         call $note
;;         br 1
;;       end
;;     end
;;     i32.const 9
;;     call $note)

;; A loop that tests at its bottom needs one branch.
;; run: f(2)
;; lacks: block
(func $f (export "f") (param i32)
  (block $exit
    (loop $again
      (call $note (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))
      (if (i32.eqz (local.get 0)) (then (br $exit)))
      (br $again)))
  (call $note (i32.const 9)))
;; expect: code 33 -> 24 bytes
;;   (func $f (param i32)
;;     loop
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       call $note
;;       local.get 0
;;       br_if 0
;;     end
;;     i32.const 9
;;     call $note)

;; An `if` takes over the label of the block around it.
;; run: f(0, 0), f(1, 0), f(1, 1)
;; lacks: block
(func $f (export "f") (param i32 i32)
  (block $done
    (if (local.get 0) (then (br_if $done (local.get 1)) (call $note (i32.const 1)))))
  (call $note (i32.const 2)))
;; expect: code 24 -> 23 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       i32.eqz
;;       if
;;         i32.const 1
;;         call $note
;;       end
;;     end
;;     i32.const 2
;;     call $note)

;; Branches go straight to their destination, and a table loses its trailing defaults.
;; run: f(0), f(1), f(2), f(3)
(func $f (export "f") (param i32)
  (block $done
    (block $second
      (block $first
        (block $skip (br_table $first $second $skip $done $done (local.get 0)))
        (br $done))
      (call $note (i32.const 1)))
    (call $note (i32.const 2)))
  (call $note (i32.const 3)))
;; expect: code 39 -> 32 bytes
;;   (func $f (param i32)
;;     block
;;       block
;;         block
;;           local.get 0
;;           br_table 0 1 2
;;         end
;;         i32.const 1
;;         call $note
;;       end
;;       i32.const 2
;;       call $note
;;     end
;;     i32.const 3
;;     call $note)

;; A label does not stand for one that carries something else.
;; run: f(0) = 5, f(1) = 5
(func $f (export "f") (param i32) (result i32)
  (i32.const 5)
  (block (br_if 0 (local.get 0)) (call $note (i32.const 1))))
;; expect: code 17 -> 16 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 5
;;     local.get 0
;;     i32.eqz
;;     if
;;       i32.const 1
;;       call $note
;;     end)

;; The arm after one that never falls through needs no else.
;; run: f(0) = 2, f(1) traps
;; lacks: else
(func $f (export "f") (param i32) (result i32)
  (call $log (i32.const 0))
  (if (result i32) (local.get 0) (then (unreachable)) (else (i32.const 1)))
  (i32.add))
;; expect: code 18 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 0
;;     call $log
;;     local.get 0
;;     if
;;       unreachable
;;     end
;;     i32.const 1
;;     i32.add)

;; Empty arms go, but the condition's effects stay.
;; run: f(0), f(1)
;; lacks: else
(func $f (export "f") (param i32)
  (if (call $log (i32.const 1)) (then) (else))
  (if (local.get 0) (then) (else (call $note (i32.const 2))))
  (call $note (i32.const 3)))
;; expect: code 26 -> 24 bytes
;;   (func $f (param i32)
;;     i32.const 1
;;     call $log
;;     i32.eqz
;;     drop
;;     local.get 0
;;     i32.eqz
;;     if
;;       i32.const 2
;;       call $note
;;     end
;;     i32.const 3
;;     call $note)

;; An endless loop stays, and the code after it goes.
;; has: loop
;; lacks: call
(func $f (export "f") (result i32) (loop (br 0)) (call $log (i32.const 1)))
;; expect: code 13 -> 10 bytes
;;   (func $f (result i32)
;;     loop
;;       br 0
;;     end
;;     unreachable)

;; A block that `delegate` names keeps its place among the handlers.
;; run: f(0) throws
(func $f (export "f") (param i32)
  block $outside
    try
      (br_if $outside (local.get 0))
      try (call $throw) delegate $outside
      (call $note (i32.const 1))
    catch_all
    end
  end
  (call $note (i32.const 2)))
;; expect: code 29 -> 29 bytes
;;   (func $f (param i32)
;;     block
;;       try
;;         local.get 0
;;         br_if 1
;;         try
;;           call $throw
;;         delegate 1
;;         i32.const 1
;;         call $note
;;       catch_all
;;       end
;;     end
;;     i32.const 2
;;     call $note)

;; An endless loop takes the type that its place needs.
;; passes: type-endless-blocks
;; run: f(2) = 7
;; has: loop (result i32)
;; lacks: unreachable
(func $f (export "f") (param i32) (result i32)
  (loop
    (if (i32.eqz (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))) (then (return (i32.const 7))))
    (br 0))
  (unreachable))
;; expect: code 24 -> 23 bytes
;;   (func $f (param i32) (result i32)
;;     loop (result i32)
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       i32.eqz
;;       if
;;         i32.const 7
;;         return
;;       end
;;       br 0
;;     end)

;; The `unreachable` stays after a block that a branch leaves.
;; passes: type-endless-blocks
;; run: f(1) traps, f(0) = 7
(func $f (export "f") (param i32) (result i32)
  (block (br_if 0 (local.get 0)) (return (i32.const 7)))
  (unreachable))
;; expect: code 15 -> 15 bytes
;;   (func $f (param i32) (result i32)
;;     block
;;       local.get 0
;;       br_if 0
;;       i32.const 7
;;       return
;;     end
;;     unreachable)

;; The `unreachable` stays where it discards a value.
;; passes: type-endless-blocks
;; run: f() = 7
;; has: unreachable
(func $f (export "f") (result i32)
  (i64.const 1)
  (loop (return (i32.const 7)))
  (unreachable))
;; expect: code 13 -> 13 bytes
;;   (func $f (result i32)
;;     i64.const 1
;;     loop
;;       i32.const 7
;;       return
;;     end
;;     unreachable)

;; A table with one target besides its default is a comparison.
;; run: f(0), f(2), f(3), f(-1)
;; calls: note(1), note(1)
;; lacks: br_table
(func $f (export "f") (param i32)
  (block $default
    (block $case (br_table $case $case $case $default (local.get 0)))
    (call $note (i32.const 1))))
;; expect: code 22 -> 15 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 3
;;     i32.ge_u
;;     br_if 0
;;     i32.const 1
;;     call $note)
