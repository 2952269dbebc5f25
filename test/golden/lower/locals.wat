;; How values share locals, and where copies go.
;; shared
;; passes: remove-dead-code
(import "host" "log" (func $log (param i32) (result i32)))

;; Two values swap in a loop without a temporary.
;; run: f(1, 2, 3) = 1, f(1, 2, 4) = -1
(func $f (export "f") (param i32 i32 i32) (result i32) (local i32)
  (block $done
    (loop $again
      (br_if $done (i32.eqz (local.get 2)))
      (local.set 2 (i32.sub (local.get 2) (i32.const 1)))
      (local.set 3 (local.get 0))
      (local.set 0 (local.get 1))
      (local.set 1 (local.get 3))
      (br $again)))
  (i32.sub (local.get 0) (local.get 1)))
;; expect: code 43 -> 34 bytes
;;   (func $f (param i32 i32 i32) (result i32)
;;     loop
;;       local.get 2
;;       if
;;         local.get 2
;;         i32.const 1
;;         i32.sub
;;         local.set 2
;;         local.get 1
;;         local.get 0
;;         local.set 1
;;         local.set 0
;;         br 1
;;       end
;;     end
;;     local.get 0
;;     local.get 1
;;     i32.sub)

;; The old value of a loop's variable is used after the loop.
;; run: f(5) = 4
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (loop $again
    (local.set 2 (local.get 1))
    (br_if $again (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (local.get 0))))
  (local.get 2))
;; expect: code 27 -> 27 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     loop (result i32)
;;       local.get 1
;;       local.set 2
;;       local.get 2
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;       local.get 2
;;     end)

;; A counter that starts at zero is not initialized.
;; run: f(3)
;; calls: log(0), log(1), log(2)
;; lacks: i32.const 0
(func $f (export "f") (param i32) (local i32)
  (local.set 1 (i32.const 0))
  (loop $again
    (drop (call $log (local.get 1)))
    (br_if $again (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (local.get 0)))))
;; expect: code 30 -> 26 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     loop
;;       local.get 1
;;       call $log
;;       drop
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end)

;; The counter of an inner loop is.
;; run: f(2)
;; calls: log(0), log(1), log(0), log(1)
;; has: i32.const 0
(func $f (export "f") (param i32) (local i32)
  (loop $outer
    (local.set 1 (i32.const 0))
    (loop $inner
      (drop (call $log (local.get 1)))
      (br_if $inner (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 2))))
    (br_if $outer (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
;; expect: code 42 -> 42 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     loop
;;       i32.const 0
;;       local.set 1
;;       loop
;;         local.get 1
;;         call $log
;;         drop
;;         local.get 1
;;         i32.const 1
;;         i32.add
;;         local.tee 1
;;         i32.const 2
;;         i32.lt_u
;;         br_if 0
;;       end
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end)

;; Several edges share one write of a constant.
;; run: f(1, 0, 0) = 14, f(0, 1, 0) = 14, f(0, 0, 1) = 14, f(0, 0, 0) = 2
(func $f (export "f") (param i32 i32 i32) (result i32) (local i32)
  (local.set 3 (i32.const 7))
  (block $done
    (br_if $done (local.get 0))
    (br_if $done (local.get 1))
    (br_if $done (local.get 2))
    (local.set 3 (call $log (i32.const 0))))
  (i32.add (local.get 3) (local.get 3)))
;; expect: code 36 -> 35 bytes
;;   (func $f (param i32 i32 i32) (result i32)
;;     (local i32)
;;     i32.const 7
;;     local.set 3
;;     local.get 0
;;     i32.eqz
;;     if
;;       local.get 1
;;       br_if 0
;;       local.get 2
;;       br_if 0
;;       i32.const 0
;;       call $log
;;       local.set 3
;;     end
;;     local.get 3
;;     local.get 3
;;     i32.add)

;; A constant is not written early while the local still holds a value that is needed.
;; run: f(1, 4) = 14, f(0, 4) = 8
(func $f (export "f") (param i32 i32) (result i32)
  (block $done
    (block $keep
      (br_if $keep (i32.eqz (local.get 0)))
      (local.set 1 (i32.const 7))
      (br $done))
    (drop (call $log (local.get 1))))
  (i32.add (local.get 1) (local.get 1)))
;; expect: code 31 -> 24 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     if
;;       i32.const 7
;;       local.set 1
;;     else
;;       local.get 1
;;       call $log
;;       drop
;;     end
;;     local.get 1
;;     local.get 1
;;     i32.add)

;; A dead parameter's local is used again, but only for its own type.
;; run: f(2, 3) = 1
(func $f (export "f") (param i32 f32) (result i32) (local i32 i64)
  (local.set 2 (call $log (local.get 0)))
  (local.set 3 (i64.extend_i32_u (call $log (local.get 2))))
  (i32.mul (local.get 2) (i64.eq (local.get 3) (local.get 3))))
;; expect: code 29 -> 23 bytes
;;   (func $f (param i32 f32) (result i32)
;;     (local i64)
;;     local.get 0
;;     call $log
;;     local.tee 0
;;     local.get 0
;;     call $log
;;     i64.extend_i32_u
;;     local.tee 2
;;     local.get 2
;;     i64.eq
;;     i32.mul)

;; A non-nullable value that is read outside the block that set it gets a nullable local.
;; run: f(1) = 1, f(0) = 4
;; has: ref.as_non_null
(module
  (type $box (struct (field i32)))
  (func $f (export "f") (param i32) (result i32) (local (ref null $box) (ref null $box))
    (if (local.get 0)
      (then
        (local.set 1 (struct.new $box (i32.const 3)))
        (local.set 2 (struct.new $box (i32.const 2))))
      (else
        (local.set 1 (struct.new $box (i32.const 5)))
        (local.set 2 (struct.new $box (i32.const 1)))))
    (i32.sub (struct.get $box 0 (local.get 1)) (struct.get $box 0 (local.get 2))))
  (func $g (export "g") (param i32) (result i32) (local (ref $box))
    (loop $again
      (local.set 1 (struct.new $box (local.get 0)))
      (br_if $again (local.tee 0 (i32.shr_u (local.get 0) (i32.const 1))))
      (return (i32.add (struct.get $box 0 (local.get 1)) (struct.get $box 0 (local.get 1)))))
    (unreachable))
  (func $h (export "h") (param i32) (result i32) (local (ref $box) (ref $box))
    (if (result (ref $box) (ref $box)) (local.get 0)
      (then (struct.new $box (i32.const 3)) (struct.new $box (i32.const 2)))
      (else (struct.new $box (i32.const 5)) (struct.new $box (i32.const 1))))
    (local.set 1) (local.set 2)
    (i32.sub (struct.get $box 0 (local.get 1)) (struct.get $box 0 (local.get 2)))))
;; expect: code 143 -> 156 bytes
;;   (func $f (param i32) (result i32)
;;     (local (ref $box) (ref null $box))
;;     local.get 0
;;     if (result (ref null $box))
;;       i32.const 3
;;       struct.new $box
;;       i32.const 2
;;       struct.new $box
;;       local.set 1
;;       local.get 1
;;       local.set 2
;;     else
;;       i32.const 5
;;       struct.new $box
;;       i32.const 1
;;       struct.new $box
;;       local.set 1
;;       local.get 1
;;       local.set 2
;;     end
;;     struct.get $box 0
;;     local.get 2
;;     struct.get $box 0
;;     i32.sub)
;;   (func $g (param i32) (result i32)
;;     (local (ref null $box))
;;     loop
;;       local.get 0
;;       struct.new $box
;;       local.set 1
;;       local.get 0
;;       i32.const 1
;;       i32.shr_u
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     ref.as_non_null
;;     struct.get $box 0
;;     local.get 1
;;     ref.as_non_null
;;     struct.get $box 0
;;     i32.add)
;;   (func $h (param i32) (result i32)
;;     (local (ref null $box) (ref $box))
;;     local.get 0
;;     if (result (ref $box))
;;       i32.const 3
;;       struct.new $box
;;       i32.const 2
;;       struct.new $box
;;       local.set 1
;;     else
;;       i32.const 5
;;       struct.new $box
;;       i32.const 1
;;       struct.new $box
;;       local.set 1
;;     end
;;     local.set 2
;;     local.get 1
;;     ref.as_non_null
;;     struct.get $box 0
;;     local.get 2
;;     struct.get $box 0
;;     i32.sub)

;; Each kind of br_on gives its value on the right edge.
;; run: f(0) = -1, f(1) = 10, f(2) = 20, f(3) = -2
(module
  (type $box (struct (field i32)))
  (type $list (array i32))
  (func $make (param i32) (result anyref)
    (block (block (block (block (br_table 0 1 2 3 (local.get 0)))
      (return (ref.null any)))
      (return (struct.new $box (i32.const 10))))
      (return (ref.i31 (i32.const 20))))
    (array.new_default $list (i32.const 1)))
  (func $f (export "f") (param i32) (result i32)
    (block $null
      (block $other (result (ref any))
        (block $box (result (ref $box))
          (block $some (result (ref any))
            (br_on_non_null $some (br_on_null $null (call $make (local.get 0))))
            (unreachable))
          (br_on_cast $box (ref any) (ref $box))
          (br_on_cast_fail $other (ref any) (ref i31))
          (return (i31.get_s)))
        (return (struct.get $box 0)))
      (return (i32.const -2)))
    (i32.const -1)))
;; expect: code 95 -> 96 bytes
;;   (func $make (param i32) (result anyref)
;;     block
;;       block
;;         block
;;           block
;;             local.get 0
;;             br_table 0 1 2 3
;;           end
;;           ref.null any
;;           return
;;         end
;;         i32.const 10
;;         struct.new $box
;;         return
;;       end
;;       i32.const 20
;;       ref.i31
;;       return
;;     end
;;     i32.const 1
;;     array.new_default $list)
;;   (func $f (param i32) (result i32)
;;     block
;;       block (result (ref $box))
;;         block (result (ref any))
;;           block (result (ref any))
;;             local.get 0
;;             call $make
;;             br_on_null 3
;;             br_on_non_null 0
;;             unreachable
;;           end
;;           br_on_cast 1 (ref any) (ref $box)
;;           br_on_cast_fail 0 (ref any) (ref i31)
;;           i31.get_s
;;           return
;;         end
;;         drop
;;         i32.const -2
;;         return
;;       end
;;       struct.get $box 0
;;       return
;;     end
;;     i32.const -1)

;; At the size levels a short expression is repeated, where a local for it would take more bytes.
;; level: Oz
;; passes: number-values
;; run: f(6)
;; calls: log(1), log(1)
;; lacks: local.tee
(func $f (export "f") (param i32)
  (drop (call $log (i32.ctz (local.get 0))))
  (drop (call $log (i32.ctz (local.get 0)))))
;; expect: code 16 -> 16 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.ctz
;;     call $log
;;     drop
;;     local.get 0
;;     i32.ctz
;;     call $log
;;     drop)

;; It is not repeated in a loop.
;; level: Oz
;; run: f(6)
(func $f (export "f") (param i32) (local i32)
  (drop (call $log (local.tee 1 (i32.ctz (local.get 0)))))
  (loop $again (br_if $again (i32.lt_u (call $log (local.get 1)) (i32.const 3)))))
;; expect: code 26 -> 24 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.ctz
;;     local.tee 0
;;     call $log
;;     drop
;;     loop
;;       local.get 0
;;       call $log
;;       i32.const 3
;;       i32.lt_u
;;       br_if 0
;;     end)

;; A long constant that is used often is kept in a local.
;; level: Oz
;; run: f(1, 0) = 0.5, f(4, 1) = 1.25
(func $f (export "f") (param f64 i32) (result f64)
  (if (result f64) (local.get 1)
    (then (f64.add (f64.mul (local.get 0) (f64.const 0.25)) (f64.const 0.25)))
    (else (f64.sub (f64.sub (local.get 0) (f64.const 0.25)) (f64.const 0.25)))))
;; expect: code 54 -> 39 bytes
;;   (func $f (param f64 i32) (result f64)
;;     (local f64)
;;     f64.const 0.25
;;     local.set 2
;;     local.get 1
;;     if
;;       local.get 0
;;       local.get 2
;;       f64.mul
;;       local.get 2
;;       f64.add
;;       return
;;     end
;;     local.get 0
;;     local.get 2
;;     f64.sub
;;     local.get 2
;;     f64.sub)

;; A pointer's next value is made after the last read of the old one, so both share a local.
;; run: f(7) = 3
;; calls: log(7), log(11), log(15)
(func $f (export "f") (param i32) (result i32) (local i32 i32)
  (loop $again
    (local.set 0 (i32.add (local.tee 1 (local.get 0)) (i32.const 4)))
    (br_if $again (i32.lt_u (local.tee 2 (call $log (local.get 1))) (i32.const 3))))
  (local.get 2))
;; expect: code 31 -> 29 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     loop (result i32)
;;       local.get 0
;;       call $log
;;       local.tee 1
;;       local.get 0
;;       i32.const 4
;;       i32.add
;;       local.set 0
;;       i32.const 3
;;       i32.lt_u
;;       br_if 0
;;       local.get 1
;;     end)

;; The cases of a br_table that pass the same constant share its write.
;; run: f(0) = 27, f(1) = 9, f(2) = 3
(func $f (export "f") (param i32) (result i32) (local i32)
  (local.set 1 (i32.const 3))
  (block (block (block (br_table 0 1 2 (local.get 0)))
    (local.set 1 (i32.add (local.get 1) (i32.shl (call $log (local.get 1)) (i32.const 1))))
    (local.set 1 (i32.add (local.get 1) (i32.const 4))))
    (local.set 1 (i32.mul (local.get 1) (i32.const 3))))
  (local.get 1))
;; expect: code 54 -> 49 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     block
;;       block
;;         block
;;           i32.const 3
;;           local.set 1
;;           local.get 0
;;           br_table 0 1 2
;;         end
;;         i32.const 3
;;         i32.const 3
;;         call $log
;;         i32.const 1
;;         i32.shl
;;         i32.add
;;         i32.const 4
;;         i32.add
;;         local.set 1
;;       end
;;       local.get 1
;;       i32.const 3
;;       i32.mul
;;       return
;;     end
;;     i32.const 3)

;; A call is not repeated, even one without effects.
;; level: Os
;; run: second() = 2, twice() = 2
;; show: second twice
(func $three (export "three") (result i32 i32 i32) (i32.const 1) (i32.const 2) (i32.const 3))
(func $one (export "one") (result i32) (i32.const 1))
(func $second (export "second") (result i32) (local i32)
  (call $three) (drop) (local.set 0) (drop) (local.get 0))
(func $twice (export "twice") (result i32) (local i32)
  (i32.add (local.tee 0 (call $one)) (local.get 0)))
;; expect: code 40 -> 41 bytes
;;   (func $second (result i32)
;;     (local i32)
;;     call $three
;;     drop
;;     local.set 0
;;     drop
;;     local.get 0)
;;   (func $twice (result i32)
;;     (local i32)
;;     call $one
;;     local.tee 0
;;     local.get 0
;;     i32.add)

;; A conversion of a reference that is not null can go in a non-nullable local.
;; level: O0
;; passes: remove-dead-code
;; run: twice(3) = 6
(func (export "twice") (param i32) (result i32) (local (ref any))
  (local.set 1 (any.convert_extern (extern.convert_any (ref.i31 (local.get 0)))))
  (i32.add
    (i31.get_s (ref.cast (ref i31) (local.get 1)))
    (i31.get_u (ref.cast (ref i31) (local.get 1)))))
;; expect: code 32 -> 30 bytes
;;   (func (param i32) (result i32)
;;     (local (ref any))
;;     local.get 0
;;     ref.i31
;;     extern.convert_any
;;     any.convert_extern
;;     local.tee 1
;;     ref.cast (ref i31)
;;     i31.get_s
;;     local.get 1
;;     ref.cast (ref i31)
;;     i31.get_u
;;     i32.add)
