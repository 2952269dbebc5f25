;; Passes that look across calls.
;; shared
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "throw" (func $throw))

;; Callees are inlined bottom-up, with several results and several returns.
;; passes: inline merge-blocks remove-unused
;; run: f(7, 2) = 5, f(2, 7) = 5
;; lacks: call
(func $sort (param i32 i32) (result i32 i32)
  (if (i32.lt_s (local.get 0) (local.get 1)) (then (return (local.get 1) (local.get 0))))
  (local.get 0) (local.get 1))
(func $gap (param i32 i32) (result i32) (i32.sub (call $sort (local.get 0) (local.get 1))))
(func $f (export "f") (param i32 i32) (result i32) (call $gap (local.get 0) (local.get 1)))
;; expect: code 40 -> 30 bytes
;;   (func $f (param i32 i32) (result i32)
;;     block
;;       local.get 0
;;       local.get 1
;;       i32.ge_s
;;       if
;;         local.get 0
;;         local.get 1
;;         local.set 0
;;         local.set 1
;;         br 1
;;       end
;;     end
;;     local.get 1
;;     local.get 0
;;     i32.sub)

;; Each result of a callee without branches reaches its own use.
;; passes: inline remove-unused
;; run: f(7, 2) = -5
;; lacks: call
(func $swap (param i32 i32) (result i32 i32) (local.get 1) (local.get 0))
(func $f (export "f") (param i32 i32) (result i32) (i32.sub (call $swap (local.get 0) (local.get 1))))
;; expect: code 18 -> 9 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 1
;;     local.get 0
;;     i32.sub)

;; A callee's local starts at zero each time round, even one that a handler keeps a variable.
;; passes: inline remove-unused
;; run: f(2)
;; calls: throw(), log(1), throw(), log(1)
;; show: nothing
;; lacks: call $count
(func $count (param i32) (local i32)
  try
    (if (i32.eqz (local.get 0)) (then (call $throw)))
    (local.set 1 (i32.add (local.get 1) (i32.const 1)))
    (call $throw)
  catch_all
    (drop (call $log (local.get 1)))
  end)
(func $f (export "f") (param i32)
  (loop $again
    (call $count (local.get 0))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))

;; So does one whose handler has gone, leaving a single block.
;; passes: simplify-arithmetic merge-blocks inline remove-unused
;; run: f(2)
;; calls: log(1), log(1)
;; show: nothing
;; lacks: call $count
(func $quiet)
(func $count (local i32)
  (loop) ;; After a join, the builder no longer knows that the local is zero.
  try
    (call $quiet)
    (local.set 0 (i32.add (local.get 0) (i32.const 1)))
    (call $quiet)
  catch_all end
  (drop (call $log (local.get 0))))
(func $f (export "f") (param i32)
  (loop (call $count) (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))

;; A call inside a try keeps its handler.
;; passes: inline
;; run: f() = 1
;; show: f
(func $fail (call $throw))
(func $f (export "f") (result i32)
  try (call $fail) catch_all (return (i32.const 1)) end
  (i32.const 0))
;; expect: code 20 -> 19 bytes
;;   (func $f (result i32)
;;     try (result i32)
;;       call $fail
;;       i32.const 0
;;     catch_all
;;       i32.const 1
;;     end)

;; A callee's tail call must not leave the caller.
;; passes: inline
;; run: f() = 11
;; show: f
(func $forward (result i32) (return_call $log (i32.const 1)))
(func $f (export "f") (result i32) (i32.add (call $forward) (i32.const 10)))
;; expect: code 16 -> 16 bytes
;;   (func $f (result i32)
;;     call $forward
;;     i32.const 10
;;     i32.add)

;; At -Oz, a callee that is larger than its calls is not copied.
;; passes: inline
;; level: Oz
;; run: f(2) = 42
;; show: f
(func $poly (param i32) (result i32)
  (i32.add (i32.mul (local.get 0) (i32.add (local.get 0) (i32.const 1))) (i32.const 0)))
(func $f (export "f") (param i32) (result i32)
  (drop (call $poly (i32.const 1)))
  (call $poly (call $poly (local.get 0))))
;; expect: code 29 -> 24 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $poly
;;     call $poly)

;; Unused and constant parameters go, and so does a result that nobody reads.
;; passes: trim-signatures
;; run: f(1)
;; calls: log(9), log(6), log(7)
(func $work (param $unused i32) (param $five i32) (param $x i32) (result i32)
  (call $log (i32.add (local.get $five) (local.get $x))))
(func $f (export "f") (param i32)
  (drop (call $work (call $log (i32.const 9)) (i32.const 5) (local.get 0)))
  (drop (call $work (i32.const 0) (i32.const 5) (i32.const 2))))
;; expect: code 34 -> 28 bytes
;;   (func $work (param i32)
;;     i32.const 5
;;     local.get 0
;;     i32.add
;;     call $log
;;     drop)
;;   (func $f (param i32)
;;     i32.const 9
;;     call $log
;;     drop
;;     local.get 0
;;     call $work
;;     i32.const 2
;;     call $work)

;; A result that is always one constant moves to the callers.
;; passes: trim-signatures
;; run: f(3) = 1
;; calls: log(3)
(func $work (param i32) (result i32) (drop (call $log (local.get 0))) (i32.const 1))
(func $f (export "f") (param i32) (result i32) (call $work (local.get 0)))
;; expect: code 18 -> 18 bytes
;;   (func $work (param i32)
;;     local.get 0
;;     call $log
;;     drop)
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $work
;;     i32.const 1)

;; A function in a table keeps its signature.
;; passes: trim-signatures
;; run: f(0) = 7
(table funcref (elem $work))
(func $work (param i32) (result i32) (local.get 0))
(func $f (export "f") (param i32) (result i32)
  (drop (call $work (i32.const 5)))
  (call_indirect (param i32) (result i32) (i32.const 7) (local.get 0)))
;; expect: code 21 -> 16 bytes
;;   (elem (i32.const 0) func $work)
;;   (func $work (param i32) (result i32)
;;     local.get 0)
;;   (func $f (param i32) (result i32)
;;     i32.const 7
;;     local.get 0
;;     call_indirect (type 0))

;; The two ends of a tail call keep their results.
;; passes: trim-signatures
;; run: f()
;; calls: log(1)
(func $inner (result i32) (call $log (i32.const 1)))
(func $outer (result i32) (return_call $inner))
(func $f (export "f") (drop (call $outer)))
;; expect: code 19 -> 19 bytes
;;   (func $inner (result i32)
;;     i32.const 1
;;     call $log)
;;   (func $outer (result i32)
;;     return_call $inner)
;;   (func $f
;;     call $outer
;;     drop)

;; A global that never changes is a constant, and one that nothing reads is not written.
;; passes: fold-globals remove-unused
;; run: f(4) = 3
;; lacks: global.
(global $fixed (mut i32) (i32.const 3))
(global $unread (mut i32) (i32.const 0))
(func $f (export "f") (param i32) (result i32)
  (global.set $fixed (i32.const 3))
  (global.set $unread (local.get 0))
  (global.get $fixed))
;; expect: code 14 -> 6 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 3)

;; The host can read an exported global, and one that changes stays.
;; passes: fold-globals
;; run: f(4) = 3, f(5) = 4
(global $seen (export "seen") (mut i32) (i32.const 0))
(global $last (mut i32) (i32.const 3))
(func $f (export "f") (param i32) (result i32)
  (global.set $seen (local.get 0))
  (global.get $last)
  (global.set $last (local.get 0)))
;; expect: code 14 -> 14 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     global.set $seen
;;     global.get $last
;;     local.get 0
;;     global.set $last)

;; A constant index into a constant table is a direct call, to the last function put there.
;; passes: resolve-calls
;; run: f() = 2
;; show: f
(table 1 funcref)
(elem (i32.const 0) $one)
(elem (i32.const 0) $two)
(func $one (result i32) (i32.const 1))
(func $two (result i32) (i32.const 2))
(func $f (export "f") (result i32) (call_indirect (result i32) (i32.const 0)))
;; expect: code 19 -> 16 bytes
;;   (func $f (result i32)
;;     call $two)

;; A call of the wrong type, or of an empty entry, still traps.
;; passes: resolve-calls
;; run: wrong() traps, empty() traps
;; show: wrong empty
(table 2 funcref)
(elem (i32.const 0) $one)
(func $one (result i32) (i32.const 1))
(func $wrong (export "wrong") (result f32) (call_indirect (result f32) (i32.const 0)))
(func $empty (export "empty") (result i32) (call_indirect (result i32) (i32.const 1)))
;; expect: code 22 -> 22 bytes
;;   (func $wrong (result f32)
;;     i32.const 0
;;     call_indirect (type 3))
;;   (func $empty (result i32)
;;     i32.const 1
;;     call_indirect (type 2))

;; A table that code writes is not constant.
;; passes: resolve-calls
;; run: f() = 2
;; show: f
(table funcref (elem $one $two))
(func $one (result i32) (i32.const 1))
(func $two (result i32) (i32.const 2))
(func $f (export "f") (result i32)
  (table.copy (i32.const 0) (i32.const 1) (i32.const 1))
  (call_indirect (result i32) (i32.const 0)))
;; expect: code 29 -> 29 bytes
;;   (func $f (result i32)
;;     i32.const 0
;;     i32.const 1
;;     i32.const 1
;;     table.copy
;;     i32.const 0
;;     call_indirect (type 2))

;; Nor is one that the host can write.
;; passes: resolve-calls
;; run: f() = 1
;; show: f
;; has: call_indirect
(table (export "table") funcref (elem $one))
(func $one (result i32) (i32.const 1))
(func $f (export "f") (result i32) (call_indirect (result i32) (i32.const 0)))
;; expect: code 14 -> 14 bytes
;;   (func $f (result i32)
;;     i32.const 0
;;     call_indirect (type 2))
