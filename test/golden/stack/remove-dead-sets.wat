;; Writes that no read can see go.
;; shared
;; passes: remove-dead-sets remove-drops
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; A set that is overwritten on every path goes.
;; run: f(0) = 3, f(1) = 2
;; lacks: i32.const 99
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (i32.const 99))
  (if (local.get 0) (then (local.set $x (i32.const 2))) (else (local.set $x (i32.const 3))))
  (local.get $x))
;; expect: code 27 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     if
;;       i32.const 2
;;       local.set 1
;;     else
;;       i32.const 3
;;       local.set 1
;;     end
;;     local.get 1)

;; A set that is overwritten on one path stays.
;; run: f(0) = 99, f(1) = 2
(func $f (export "f") (param i32) (result i32) (local $x i32)
  (local.set $x (i32.const 99))
  (if (local.get 0) (then (local.set $x (i32.const 2))))
  (local.get $x))
;; expect: code 22 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 99
;;     local.set 1
;;     local.get 0
;;     if
;;       i32.const 2
;;       local.set 1
;;     end
;;     local.get 1)

;; The value of a set that nothing reads keeps its effects.
;; run: f(1), f(0) traps
;; lacks: local.set
;; lacks: local.tee
(func $f (export "f") (param i32) (local $x i32)
  (local.set $x (i32.add (call $log (local.tee $x (i32.const 1))) (i32.const 2)))
  (local.set $x (i32.div_u (i32.const 1) (local.get 0))))
;; expect: code 24 -> 17 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     i32.const 1
;;     call $log
;;     drop
;;     i32.const 1
;;     local.get 0
;;     i32.div_u
;;     drop)

;; A set stays for a read in the next turn of an outer loop.
;; run: f(2)
;; calls: note(0), note(7)
(func $f (export "f") (param i32) (local $x i32)
  (loop $outer
    (call $note (local.get $x))
    (loop $inner
      (br_if $outer (i32.eq (local.tee 0 (i32.sub (local.get 0) (i32.const 1))) (i32.const 0)))
      (local.set $x (i32.const 7))
      (br_if $inner (i32.gt_s (local.get 0) (i32.const 0))))))
;; expect: code 39 -> 39 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     loop
;;       local.get 1
;;       call $note
;;       loop
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.tee 0
;;         i32.const 0
;;         i32.eq
;;         br_if 1
;;         i32.const 7
;;         local.set 1
;;         local.get 0
;;         i32.const 0
;;         i32.gt_s
;;         br_if 0
;;       end
;;     end)

;; A set stays for a handler.
;; run: f() = 1
(func $f (export "f") (result i32) (local $x i32)
  try
    (local.set $x (i32.const 1))
    (call $throw)
    (local.set $x (i32.const 2))
  catch_all
  end
  (local.get $x))
;; expect: code 22 -> 22 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     try
;;       i32.const 1
;;       local.set 0
;;       call $throw
;;       i32.const 2
;;       local.set 0
;;     catch_all
;;     end
;;     local.get 0)

;; A set stays for the target of a try_table's clause.
;; run: f() = 1
(func $f (export "f") (result i32) (local $x i32)
  (block $caught
    (try_table (catch_all $caught)
      (local.set $x (i32.const 1))
      (call $throw)
      (local.set $x (i32.const 2))))
  (local.get $x))
;; expect: code 27 -> 27 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     block
;;       try_table (catch_all 0)
;;         i32.const 1
;;         local.set 0
;;         call $throw
;;         i32.const 2
;;         local.set 0
;;       end
;;     end
;;     local.get 0)

;; A local without a default keeps the set that validation needs.
;; run: f() = 2
;; has: i32.const 1
(func $f (export "f") (result i32) (local $x (ref i31))
  (local.set $x (ref.i31 (i32.const 1)))
  (block (local.set $x (ref.i31 (i32.const 2))))
  (i31.get_s (local.get $x)))
;; expect: code 26 -> 26 bytes
;;   (func $f (result i32)
;;     (local (ref i31))
;;     i32.const 1
;;     ref.i31
;;     local.set 0
;;     block
;;       i32.const 2
;;       ref.i31
;;       local.set 0
;;     end
;;     local.get 0
;;     i31.get_s)
