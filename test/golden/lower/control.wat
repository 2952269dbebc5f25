;; How the graph becomes blocks, loops and ifs.
;; shared
;; passes: remove-dead-code
(import "host" "log" (func $log (param i32) (result i32)))

;; A branch over some code becomes an if, with the comparison negated.
;; run: f(1), f(5)
;; calls: log(0), log(5), log(0)
;; lacks: block
;; has: i32.ge_u
(func $f (export "f") (param i32)
  (block $skip
    (br_if $skip (i32.lt_u (local.get 0) (i32.const 3)))
    (drop (call $log (local.get 0))))
  (drop (call $log (i32.const 0))))
;; expect: code 24 -> 22 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 3
;;     i32.ge_u
;;     if
;;       local.get 0
;;       call $log
;;       drop
;;     end
;;     i32.const 0
;;     call $log
;;     drop)

;; A float ordering is not negated, because of NaN.
;; run: f(nan), f(1), f(5)
;; has: f32.lt
(func $f (export "f") (param f32)
  (block $skip
    (br_if $skip (f32.lt (local.get 0) (f32.const 3)))
    (drop (call $log (i32.const 1))))
  (drop (call $log (i32.const 0))))
;; expect: code 27 -> 26 bytes
;;   (func $f (param f32)
;;     local.get 0
;;     f32.const 3
;;     f32.lt
;;     i32.eqz
;;     if
;;       i32.const 1
;;       call $log
;;       drop
;;     end
;;     i32.const 0
;;     call $log
;;     drop)

;; The label of an if serves the later branches to its end.
;; run: f(0, 0), f(1, 0), f(1, 1)
;; lacks: block
(func $f (export "f") (param i32 i32)
  (block $skip
    (br_if $skip (i32.eqz (local.get 0)))
    (br_if $skip (local.get 1))
    (drop (call $log (i32.const 1))))
  (drop (call $log (i32.const 0))))
;; expect: code 26 -> 23 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       br_if 0
;;       i32.const 1
;;       call $log
;;       drop
;;     end
;;     i32.const 0
;;     call $log
;;     drop)

;; What follows a loop stays after it, and the back edge has no copies.
;; run: f(4) = 10
(func $f (export "f") (param i32) (result i32) (local i32)
  (loop $again
    (local.set 1 (i32.add (local.get 1) (local.get 0)))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
  (drop (call $log (local.get 1)))
  (local.get 1))
;; expect: code 32 -> 32 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     loop
;;       local.get 1
;;       local.get 0
;;       i32.add
;;       local.set 1
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     call $log
;;     drop
;;     local.get 1)

;; An exit from two loops at once goes after both.
;; run: f(3) = 4
(func $f (export "f") (param i32) (result i32)
  (block $done
    (loop $outer
      (loop $inner
        (br_if $done (i32.eq (call $log (i32.const 0)) (local.get 0)))
        (br_if $inner (local.get 0)))
      (br $outer)))
  (call $log (i32.const 1)))
;; expect: code 32 -> 30 bytes
;;   (func $f (param i32) (result i32)
;;     loop
;;       loop
;;         i32.const 0
;;         call $log
;;         local.get 0
;;         i32.ne
;;         if
;;           local.get 0
;;           br_if 1
;;           br 2
;;         end
;;       end
;;     end
;;     i32.const 1
;;     call $log)

;; Only the cases of a br_table that need copies get a block for them.
;; passes: remove-redundant-params merge-blocks
;; run: f(0, 9) = 10, f(1, 9) = 14, f(2, 9) = 18, f(3, 9) = 18
(func $f (export "f") (param i32 i32) (result i32)
  (block $done
    (block $seven
      (block $five (br_table $five $seven $done (local.get 0)))
      (local.set 1 (i32.const 5))
      (br $done))
    (local.set 1 (i32.const 7)))
  (i32.add (local.get 1) (local.get 1)))
;; expect: code 35 -> 37 bytes
;;   (func $f (param i32 i32) (result i32)
;;     block
;;       block
;;         block
;;           local.get 0
;;           br_table 0 1 2
;;         end
;;         i32.const 5
;;         local.set 1
;;         br 1
;;       end
;;       i32.const 7
;;       local.set 1
;;       br 0
;;     end
;;     local.get 1
;;     local.get 1
;;     i32.add)

;; A function with several results returns from within a loop.
;; run: f(3) = [3 0]
(func $f (export "f") (param i32) (result i32 i32)
  (loop $again
    (if (i32.eq (call $log (i32.const 0)) (local.get 0))
      (then (return (local.get 0) (i32.const 0))))
    (br $again))
  (unreachable))
;; expect: code 25 -> 25 bytes
;;   (func $f (param i32) (result i32 i32)
;;     loop
;;       i32.const 0
;;       call $log
;;       local.get 0
;;       i32.ne
;;       if
;;         br 1
;;       end
;;       local.get 0
;;       i32.const 0
;;       return
;;     end
;;     unreachable)

;; Branches in a row that return the same value leave it on the stack for each other.
;; run: f(1, 0, 9) = 9, f(0, 1, 9) = 9, f(0, 0, 9) = 1
(func $f (export "f") (param i32 i32 i32) (result i32)
  (if (local.get 0) (then (return (local.get 2))))
  (if (local.get 1) (then (return (local.get 2))))
  (call $log (i32.const 0)))
;; expect: code 24 -> 19 bytes
;;   (func $f (param i32 i32 i32) (result i32)
;;     local.get 2
;;     local.get 0
;;     br_if 0
;;     local.get 1
;;     br_if 0
;;     drop
;;     i32.const 0
;;     call $log)

;; For speed, a path that ends in a trap goes last.
;; level: O3
;; passes: find-cold-blocks
;; run: f(0) = 1, f(9) traps
(func $f (export "f") (param i32) (result i32)
  (if (i32.gt_u (local.get 0) (i32.const 3))
    (then (drop (call $log (i32.const -1))) (unreachable)))
  (call $log (local.get 0)))
;; expect: code 22 -> 23 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 3
;;     i32.le_u
;;     if
;;       local.get 0
;;       call $log
;;       return
;;     end
;;     i32.const -1
;;     call $log
;;     drop
;;     unreachable)

;; For size, it stays where it is.
;; level: Oz
;; passes: find-cold-blocks
;; run: f(0) = 1, f(9) traps
(func $f (export "f") (param i32) (result i32)
  (if (i32.gt_u (local.get 0) (i32.const 3))
    (then (drop (call $log (i32.const -1))) (unreachable)))
  (call $log (local.get 0)))
;; expect: code 22 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 3
;;     i32.gt_u
;;     if
;;       i32.const -1
;;       call $log
;;       drop
;;       unreachable
;;     end
;;     local.get 0
;;     call $log)
