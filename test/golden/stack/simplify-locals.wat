;; Values pass on the stack instead of through locals.
;; shared
;; passes: simplify-locals
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; A value waits on the stack below code that leaves the stack alone, whole blocks included.
;; run: f(0) = 1, f(1) = 2
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (call $log (i32.const 1)))
  (if (local.get 0) (then (call $note (i32.const 2))))
  (local.get $x))
;; expect: code 23 -> 19 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $log
;;     local.get 0
;;     if
;;       i32.const 2
;;       call $note
;;     end)

;; A local that is read again keeps a tee.
;; run: f(3) = 16
;; has: local.tee
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (i32.add (local.get 0) (i32.const 1)))
  (i32.mul (local.get $x) (local.get $x)))
;; expect: code 18 -> 16 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     i32.const 1
;;     i32.add
;;     local.tee 1
;;     local.get 1
;;     i32.mul)

;; A comparison is mirrored so that its second operand can wait below the first.
;; run: f() = 0
;; has: i32.gt_s
(func $f (export "f") (result i32) (local $x i32)
  (local.set $x (call $log (i32.const 1)))
  (i32.lt_s (call $log (i32.const 2)) (local.get $x)))
;; expect: code 19 -> 15 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1
;;     call $log
;;     i32.const 2
;;     call $log
;;     i32.gt_s)

;; An expression sinks to its use, and the one that it feeds follows.
;; run: f(3) = 10
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32) (local $y i32)
  (local.set $x (i32.load (local.get 0)))
  (local.set $y (i32.sub (local.get 0) (local.get $x)))
  (i32.sub (i32.const 13) (local.get $y)))
;; expect: code 25 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     i32.const 13
;;     local.get 0
;;     local.get 0
;;     i32.load
;;     i32.sub
;;     i32.sub)

;; A load does not sink past a store.
;; run: f() = 10
;; has: local.set
(func $f (export "f") (result i32) (local $x i32)
  (local.set $x (i32.load (i32.const 0)))
  (i32.store (i32.const 0) (i32.const 4))
  (i32.sub (i32.const 10) (local.get $x)))
;; expect: code 25 -> 25 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 0
;;     i32.load
;;     local.set 0
;;     i32.const 0
;;     i32.const 4
;;     i32.store
;;     i32.const 10
;;     local.get 0
;;     i32.sub)

;; A read of a global does not sink past a call.
;; run: f() = 0
;; show: f
(func $bump (result i32) (global.set $g (i32.const 5)) (i32.const 0))
(func $f (export "f") (result i32) (local $x i32)
  (local.set $x (global.get $g))
  (i32.sub (call $bump) (local.get $x)))
;; expect: code 24 -> 24 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     global.get $g
;;     local.set 0
;;     call $bump
;;     local.get 0
;;     i32.sub)

;; A trap does not sink past a visible write.
;; run: f(0) traps
;; has: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (i32.div_u (i32.const 8) (local.get 0)))
  (global.set $g (i32.const 4))
  (i32.sub (i32.const 10) (local.get $x)))
;; expect: code 22 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 8
;;     local.get 0
;;     i32.div_u
;;     local.set 1
;;     i32.const 4
;;     global.set $g
;;     i32.const 10
;;     local.get 1
;;     i32.sub)

;; A get does not sink past a write to its local.
;; run: f(1) = 4
;; has: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (local.get 0))
  (i32.sub (local.tee 0 (i32.const 5)) (local.get $x)))
;; expect: code 17 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     local.set 1
;;     i32.const 5
;;     local.tee 0
;;     local.get 1
;;     i32.sub)

;; A pure expression sinks into the only arm that reads it.
;; run: f(0), f(2)
;; lacks: local.set
(func $f (export "f") (param i32) (local $x i32)
  (local.set $x (i32.mul (local.get 0) (i32.const 3)))
  (if (local.get 0) (then (call $note (local.get $x)))))
;; expect: code 22 -> 18 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     local.get 0
;;     if
;;       local.get 0
;;       i32.const 3
;;       i32.mul
;;       call $note
;;     end)

;; A call does not sink into an arm.
;; run: f(0), f(2)
;; has: local.set
(func $f (export "f") (param i32) (local $x i32)
  (local.set $x (call $log (i32.const 3)))
  (if (local.get 0) (then (call $note (local.get $x)))))
;; expect: code 21 -> 21 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     i32.const 3
;;     call $log
;;     local.set 1
;;     local.get 0
;;     if
;;       local.get 1
;;       call $note
;;     end)

;; A set does not sink into an arm if another get follows.
;; run: f(0) = 7
;; has: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (i32.const 7))
  (if (local.get 0) (then (call $note (local.get $x))))
  (i32.sub (i32.const 14) (local.get $x)))
;; expect: code 24 -> 24 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 7
;;     local.set 1
;;     local.get 0
;;     if
;;       local.get 1
;;       call $note
;;     end
;;     i32.const 14
;;     local.get 1
;;     i32.sub)

;; Nothing sinks into a loop.
;; run: f(2)
;; calls: note(2), note(2)
(func $f (export "f") (param i32) (local $x i32)
  (local.set $x (local.get 0))
  (loop
    (call $note (local.get $x))
    (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
;; expect: code 26 -> 26 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     local.get 0
;;     local.set 1
;;     loop
;;       local.get 1
;;       call $note
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)

;; A set in an arm does not reach a get after it.
;; run: f(0) = 0, f(1) = 7
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (if (local.get 0) (then (local.set $x (i32.const 7))))
  (local.get $x))
;; expect: code 17 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     if
;;       i32.const 7
;;       local.set 1
;;     end
;;     local.get 1)

;; A set stays before a call whose handler reads the local.
;; run: f() = 7
(func $f (export "f") (result i32) (local $x i32)
  try (result i32)
    (local.set $x (i32.const 7))
    (call $throw)
    (i32.sub (i32.const 1) (local.get $x))
  catch_all
    (local.get $x)
  end)
;; expect: code 23 -> 23 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     try (result i32)
;;       i32.const 7
;;       local.set 0
;;       call $throw
;;       i32.const 1
;;       local.get 0
;;       i32.sub
;;     catch_all
;;       local.get 0
;;     end)

;; The only set of a local without a default does not sink into a block.
;; run: f() = 10
(func $f (export "f") (result i32) (local $x (ref i31))
  (local.set $x (ref.i31 (i32.const 5)))
  (block (result i32) (i31.get_s (local.get $x)))
  (i32.add (i31.get_s (local.get $x))))
;; expect: code 25 -> 25 bytes
;;   (func $f (result i32)
;;     (local (ref i31))
;;     i32.const 5
;;     ref.i31
;;     local.set 0
;;     block (result i32)
;;       local.get 0
;;       i31.get_s
;;     end
;;     local.get 0
;;     i31.get_s
;;     i32.add)

;; Both arms set one local, so the `if` gets a result.
;; run: f(0) = 2, f(1) = 1
;; has: if (result i32)
;; lacks: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (if (local.get 0)
    (then (local.set $x (i32.const 1)) (call $note (i32.const 0)))
    (else (local.set $x (i32.const 2))))
  (local.get $x))
;; expect: code 26 -> 20 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 1
;;       i32.const 0
;;       call $note
;;     else
;;       i32.const 2
;;     end)

;; Results pass outwards through nested blocks.
;; run: f(0, 0) = 3, f(1, 0) = 2, f(1, 1) = 1
;; lacks: local.set
(func $f (export "f") (param i32 i32) (result i32) (local $x i32)
  (block $done
    (if (i32.eqz (local.get 0)) (then (local.set $x (i32.const 3)) (br $done)))
    (if (local.get 1) (then (local.set $x (i32.const 1))) (else (local.set $x (i32.const 2)))))
  (local.get $x))
;; expect: code 37 -> 29 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32)
;;     block (result i32)
;;       local.get 0
;;       i32.eqz
;;       if
;;         i32.const 3
;;         br 1
;;       end
;;       local.get 1
;;       if (result i32)
;;         i32.const 1
;;       else
;;         i32.const 2
;;       end
;;     end)

;; A br_if keeps its tee for the code that follows it, and drops its value.
;; run: f(1) = 5, f(0) = 6
;; has: local.tee
;; has: drop
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (block
    (local.set $x (i32.const 5))
    (br_if 0 (local.get 0))
    (local.set $x (i32.sub (i32.const 11) (i32.add (local.get $x) (call $zero)))))
  (local.get $x))
(func $zero (result i32) (i32.const 0))
;; expect: code 34 -> 33 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     block (result i32)
;;       i32.const 5
;;       local.tee 1
;;       local.get 0
;;       br_if 0
;;       drop
;;       i32.const 11
;;       local.get 1
;;       call $zero
;;       i32.add
;;       i32.sub
;;     end
;;     local.tee 1)
;;   (func $zero (result i32)
;;     i32.const 0)

;; Two exits by br_if share one value.
;; run: f(1, 0) = 5, f(0, 1) = 5, f(0, 0) = 6
;; has: block (result i32)
(func $f (export "f") (param i32 i32) (result i32) (local $x i32)
  (block
    (local.set $x (i32.const 5))
    (br_if 0 (local.get 0))
    (br_if 0 (local.get 1))
    (local.set $x (i32.const 6)))
  (local.get $x))
;; expect: code 27 -> 22 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32)
;;     block (result i32)
;;       i32.const 5
;;       local.get 0
;;       br_if 0
;;       local.get 1
;;       br_if 0
;;       drop
;;       i32.const 6
;;     end)

;; An exit that sets another local keeps the block from taking a result.
;; run: f(0) = 0, f(1) = 1
;; lacks: if (result
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (if (local.get 0) (then (local.set $x (i32.const 1))) (else (local.set 0 (i32.const 2))))
  (local.get $x))
;; expect: code 22 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     if
;;       i32.const 1
;;       local.set 1
;;     else
;;       i32.const 2
;;       local.set 0
;;     end
;;     local.get 1)

;; The target of a br_table takes no result.
;; run: f(0) = 2, f(1) = 1
;; lacks: block (result
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (block $outer
    (block $inner
      (local.set $x (i32.const 1))
      (br_table $inner $outer (local.get 0)))
    (local.set $x (i32.const 2)))
  (local.get $x))
;; expect: code 28 -> 28 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     block
;;       block
;;         i32.const 1
;;         local.set 1
;;         local.get 0
;;         br_table 0 1
;;       end
;;       i32.const 2
;;       local.set 1
;;     end
;;     local.get 1)

;; A block that has a result takes no second one.
;; run: f(0) = 22, f(1) = 11
;; has: local.set
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (if (result i32) (local.get 0)
    (then (i32.const 10) (local.set $x (i32.const 1)))
    (else (i32.const 20) (local.set $x (i32.const 2))))
  (i32.add (local.get $x)))
;; expect: code 27 -> 27 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 10
;;       i32.const 1
;;       local.set 1
;;     else
;;       i32.const 20
;;       i32.const 2
;;       local.set 1
;;     end
;;     local.get 1
;;     i32.add)
