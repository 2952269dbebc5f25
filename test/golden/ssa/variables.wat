;; Building SSA and leaving it again, with no optimization between.
;; shared
;; passes: remove-dead-code
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "throw" (func $throw))

;; A local that is never written is zero.
;; run: f(3) = 3
(func $f (export "f") (param i32) (result i32) (local i32)
  (i32.add (local.get 0) (local.get 1)))
;; expect: code 11 -> 9 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 0
;;     i32.add)

;; A local written on one path only is zero on the other.
;; run: f(0) = 0, f(1) = 9
(func $f (export "f") (param i32) (result i32) (local i32)
  (if (local.get 0) (then (local.set 1 (i32.const 9))))
  (local.get 1))
;; expect: code 17 -> 13 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 9
;;     local.get 0
;;     br_if 0
;;     drop
;;     i32.const 0)

;; A read in a loop sees the write of the round before, although it comes first.
;; run: f(3)
;; calls: log(0), log(3), log(2)
(func $f (export "f") (param i32) (local i32)
  (loop $again
    (drop (call $log (local.get 1)))
    (local.set 1 (local.get 0))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
;; expect: code 27 -> 31 bytes
;;   (func $f (param i32)
;;     (local i32 i32)
;;     loop
;;       local.get 0
;;       local.set 2
;;       local.get 1
;;       call $log
;;       drop
;;       local.get 2
;;       local.set 1
;;       local.get 2
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)

;; A local that a handler reads after either of two calls stays a variable.
;; run: f(0) = 2, f(1) = 1
(func $f (export "f") (param i32) (result i32) (local i32)
  try
    (local.set 1 (i32.const 1))
    (if (local.get 0) (then (call $throw)))
    (local.set 1 (i32.const 2))
    (call $throw)
    (local.set 1 (i32.const 3))
  catch_all
  end
  (local.get 1))
;; expect: code 33 -> 33 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 1
;;     local.set 1
;;     try
;;       local.get 0
;;       if
;;         call $throw
;;       end
;;       i32.const 2
;;       local.set 1
;;       call $throw
;;       i32.const 3
;;       local.set 1
;;     catch_all
;;     end
;;     local.get 1)

;; An exception that is delegated passes the handler in between.
;; run: f() = 2
(func $f (export "f") (result i32)
  try $outer (result i32)
    try (result i32)
      try
        (call $throw)
      delegate $outer
      (i32.const 0)
    catch_all
      (i32.const 1)
    end
  catch_all
    (i32.const 2)
  end)
;; expect: code 24 -> 14 bytes
;;   (func $f (result i32)
;;     try (result i32)
;;       call $throw
;;       i32.const 0
;;     catch_all
;;       i32.const 2
;;     end)

;; An `if` without an `else` hands its parameters on.
;; run: f(0) = 5, f(1) = 6
(func $f (export "f") (param i32) (result i32)
  i32.const 5
  local.get 0
  if (param i32) (result i32)
    i32.const 1
    i32.add
  end)
;; expect: code 14 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if
;;       i32.const 5
;;       i32.const 1
;;       i32.add
;;       return
;;     end
;;     i32.const 5)
