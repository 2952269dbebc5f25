;; Each exception reaches its own handler, wherever the code has been placed.
;; shared
;; passes: remove-dead-code
;; show: f
(tag $one (param i32))
(tag $two (param i32 i64))
(func $maybe (param i32) (result i32)
  (if (i32.eq (local.get 0) (i32.const 1)) (then (throw $one (i32.const 10))))
  (if (i32.eq (local.get 0) (i32.const 2)) (then (throw $two (i32.const 20) (i64.const 2))))
  (local.get 0))

;; A handler sees the local as it was at the call that threw.
;; run: f(0, 0) = 3, f(1, 0) = 11, f(0, 1) = 12, f(2, 0) throws
(func $f (export "f") (param i32 i32) (result i32) (local i32)
  try (result i32)
    (local.set 2 (i32.const 1))
    (drop (call $maybe (local.get 0)))
    (local.set 2 (i32.const 2))
    (drop (call $maybe (local.get 1)))
    (i32.const 3)
  catch $one
    (i32.add (local.get 2))
  end)
;; expect: code 65 -> 65 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32)
;;     i32.const 1
;;     local.set 2
;;     try (result i32)
;;       local.get 0
;;       call $maybe
;;       drop
;;       i32.const 2
;;       local.set 2
;;       local.get 1
;;       call $maybe
;;       drop
;;       i32.const 3
;;     catch $one
;;       local.get 2
;;       i32.add
;;     end)

;; A call that is outside the try is not caught, though its result is an operand of one inside.
;; run: f(1) throws, f(0) = 10, f(3) = 4
(func $f (export "f") (param i32) (result i32)
  (local.set 0 (call $maybe (local.get 0)))
  try (result i32)
    (call $maybe (i32.add (local.get 0) (i32.const 1)))
  catch $one
  end)
;; expect: code 53 -> 53 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $maybe
;;     local.set 0
;;     try (result i32)
;;       local.get 0
;;       i32.const 1
;;       i32.add
;;       call $maybe
;;     catch $one
;;     end)

;; A call after the try is not caught either, though it lands within it.
;; run: f(0, 1) throws, f(1, 0) = 10, f(0, 5) = 5
;; has: delegate
(func $f (export "f") (param i32 i32) (result i32)
  try
    (drop (call $maybe (local.get 0)))
  catch $one
    return
  end
  (call $maybe (local.get 1)))
;; expect: code 50 -> 53 bytes
;;   (func $f (param i32 i32) (result i32)
;;     try (result i32)
;;       local.get 0
;;       call $maybe
;;       drop
;;       try (result i32)
;;         local.get 1
;;         call $maybe
;;       delegate 1
;;     catch $one
;;     end)

;; A rethrow stays in its catch, even as the exit of a loop.
;; run: f(1) = 10, f(0) = 0, f(2) = -1
(func $f (export "f") (param i32) (result i32) (local i32)
  try (result i32)
    loop $again (result i32)
      try (result i32)
        (call $maybe (local.get 0))
      catch_all
        (br_if $again (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 3)))
        rethrow 0
      end
    end
  catch $one
  catch_all
    (i32.const -1)
  end)
;; expect: code 70 -> 70 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     loop (result i32)
;;       try (result i32)
;;         local.get 0
;;         call $maybe
;;       catch_all
;;         local.get 1
;;         i32.const 1
;;         i32.add
;;         local.tee 1
;;         i32.const 3
;;         i32.lt_u
;;         br_if 1
;;         try (result i32)
;;           rethrow 1
;;         catch $one
;;         catch_all
;;           i32.const -1
;;         end
;;       end
;;     end)

;; A delegate skips the handler in between.
;; run: f(1) = 10, f(0) = 10, f(3) = 5
(func $f (export "f") (param i32) (result i32)
  try $outer (result i32)
    try (result i32)
      try (result i32)
        (call $maybe (local.get 0))
      delegate $outer
      (call $maybe (i32.add (i32.const 1)))
      (i32.add (i32.const 1))
    catch $one
    end
  catch $one
  end)
;; expect: code 61 -> 61 bytes
;;   (func $f (param i32) (result i32)
;;     try (result i32)
;;       local.get 0
;;       call $maybe
;;       local.set 0
;;       try (result i32)
;;         local.get 0
;;         i32.const 1
;;         i32.add
;;         call $maybe
;;         i32.const 1
;;         i32.add
;;       catch $one
;;       end
;;     catch $one
;;     end)

;; Nested try_tables, with a payload of two values.
;; run: f(0) = 0, f(1) = 11, f(2) = 18
(func $f (export "f") (param i32) (result i32)
  (block $second (result i32 i64)
    (try_table (catch $two $second)
      (block $first (result i32)
        (try_table (catch $one $first) (return (call $maybe (local.get 0))))
        (unreachable))
      (return (i32.add (i32.const 1))))
    (unreachable))
  (i32.sub (i32.wrap_i64)))
;; expect: code 68 -> 62 bytes
;;   (func $f (param i32) (result i32)
;;     block (type 3) (result i32 i64)
;;       block (result i32)
;;         try_table (result i32) (catch $one 0) (catch $two 1)
;;           local.get 0
;;           call $maybe
;;         end
;;         return
;;       end
;;       i32.const 1
;;       i32.add
;;       return
;;     end
;;     i32.wrap_i64
;;     i32.sub)

;; A throw and a throw_ref are caught in their own function.
;; run: f(4) = 4
(func $f (export "f") (param i32) (result i32)
  (block $again (result i32)
    (try_table (catch $one $again)
      (block $any (result exnref)
        (try_table (catch_all_ref $any) (throw $one (local.get 0)))
        (unreachable))
      (throw_ref))
    (unreachable)))
;; expect: code 61 -> 40 bytes
;;   (func $f (param i32) (result i32)
;;     (local exnref)
;;     block (result exnref)
;;       try_table (catch_all_ref 0)
;;         local.get 0
;;         throw $one
;;       end
;;       unreachable
;;     end
;;     local.set 1
;;     block (result i32)
;;       try_table (catch $one 0)
;;         local.get 1
;;         throw_ref
;;       end
;;       unreachable
;;     end)

;; A payload does not wait on the stack beneath a try that opens after its catch.
;; run: f(0, 0) = 0, f(1, 0) = 11, f(1, 2) = 21
(func $f (export "f") (param i32 i32) (result i32) (local i32)
  try (result i32)
    (call $maybe (local.get 0))
  catch $one
    local.set 2
    try (result i32)
      (drop (call $maybe (local.get 1)))
      (local.get 2)
    catch $two
      drop
    end
    (i32.add (i32.const 1))
  end)
;; expect: code 64 -> 62 bytes
;;   (func $f (param i32 i32) (result i32)
;;     try (result i32)
;;       local.get 0
;;       call $maybe
;;     catch $one
;;       local.set 0
;;       try (result i32)
;;         local.get 1
;;         call $maybe
;;         drop
;;         local.get 0
;;       catch $two
;;         drop
;;       end
;;       i32.const 1
;;       i32.add
;;     end)
