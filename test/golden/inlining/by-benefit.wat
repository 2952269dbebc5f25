;; A leaf of fifty instructions is inlined twice into a loop, in a program that has no runtime.
;; passes: inline
;; run: f(5)
;; lacks: call
;; show: nothing
(module
(func $main/mix (param $x i32) (result i32)
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 300009)) (i32.shr_u (local.get $x) (i32.const 3))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 400012)) (i32.shr_u (local.get $x) (i32.const 4))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 500015)) (i32.shr_u (local.get $x) (i32.const 5))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 600018)) (i32.shr_u (local.get $x) (i32.const 6))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 700021)) (i32.shr_u (local.get $x) (i32.const 7))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 800024)) (i32.shr_u (local.get $x) (i32.const 8))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 900027)) (i32.shr_u (local.get $x) (i32.const 9))))
  (local.get $x))
(func $main/f (export "f") (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (local.set $sum (i32.add (call $main/mix (local.get $i)) (call $main/mix (local.get $sum))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))
)

;; The same leaf stays a call where it runs once.
;; passes: inline
;; run: f(5)
;; has: call
;; show: nothing
(module
(func $main/mix (param $x i32) (result i32)
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 300009)) (i32.shr_u (local.get $x) (i32.const 3))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 400012)) (i32.shr_u (local.get $x) (i32.const 4))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 500015)) (i32.shr_u (local.get $x) (i32.const 5))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 600018)) (i32.shr_u (local.get $x) (i32.const 6))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 700021)) (i32.shr_u (local.get $x) (i32.const 7))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 800024)) (i32.shr_u (local.get $x) (i32.const 8))))
  (local.set $x (i32.xor (i32.mul (local.get $x) (i32.const 900027)) (i32.shr_u (local.get $x) (i32.const 9))))
  (local.get $x))
(func $main/f (export "f") (param $n i32) (result i32) (call $main/mix (call $main/mix (local.get $n)))))

;; At -O3s the accessor in the loop is inlined, and the call at start-up stays.
;; level: O3s
;; run: f(5) = 0
;; show: main/f main/start
(memory 1)
(start $main/start)
(func $main/at (param i32 i32) (result i32)
  (i32.load offset=16 (i32.add (local.get 0) (i32.shl (local.get 1) (i32.const 2)))))
(func $main/start
  (i32.store (call $main/at (i32.load (i32.const 0)) (i32.load (i32.const 4)))
             (call $main/at (i32.load (i32.const 8)) (i32.load (i32.const 12))))
  (i32.store (call $main/at (i32.load (i32.const 16)) (i32.load (i32.const 20)))
             (call $main/at (i32.load (i32.const 24)) (i32.load (i32.const 28)))))
(func $main/f (export "f") (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (local.set $sum (i32.add (local.get $sum) (call $main/at (local.get $n) (local.get $i))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $sum))
;; expect: code 105 -> 108 bytes
;;   (func $main/start
;;     i32.const 0
;;     i32.load
;;     i32.const 4
;;     i32.load
;;     call $main/at
;;     i32.const 8
;;     i32.load
;;     i32.const 12
;;     i32.load
;;     call $main/at
;;     i32.store
;;     i32.const 16
;;     i32.load
;;     i32.const 20
;;     i32.load
;;     call $main/at
;;     i32.const 24
;;     i32.load
;;     i32.const 28
;;     i32.load
;;     call $main/at
;;     i32.store)
;;   (func $main/f (param i32) (result i32)
;;     (local i32 i32)
;;     loop (result i32)
;;       local.get 2
;;       local.get 0
;;       local.get 1
;;       i32.const 2
;;       i32.shl
;;       i32.add
;;       i32.load offset=16
;;       i32.add
;;       local.tee 2
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end)

;; The base case of a recursion is tested before the call.
;; passes: merge-blocks inline-guards merge-blocks
;; run: f(0) = 0, f(10) = 55
(func $f (export "f") (param $n i32) (result i32)
  (if (i32.lt_s (local.get $n) (i32.const 2)) (then (return (local.get $n))))
  (i32.add (call $f (i32.sub (local.get $n) (i32.const 1))) (call $f (i32.sub (local.get $n) (i32.const 2)))))
;; expect: code 30 -> 55 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     local.get 0
;;     i32.const 2
;;     i32.lt_s
;;     br_if 0
;;     i32.const 1
;;     i32.sub
;;     local.tee 1
;;     i32.const 2
;;     i32.ge_s
;;     if
;;       local.get 1
;;       call $f
;;       local.set 1
;;     end
;;     local.get 1
;;     local.get 0
;;     i32.const 2
;;     i32.sub
;;     local.tee 0
;;     i32.const 2
;;     i32.lt_s
;;     if (result i32)
;;       local.get 0
;;     else
;;       local.get 0
;;       call $f
;;     end
;;     i32.add)

;; A test that follows a write would repeat the write.
;; passes: merge-blocks inline-guards merge-blocks
;; run: f(5) = 0
;; show: nothing
(global $calls (export "calls") (mut i32) (i32.const 0))
(func $f (export "f") (param $n i32) (result i32)
  (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
  (if (i32.eqz (local.get $n)) (then (return (i32.const 0))))
  (i32.shl (call $f (i32.sub (local.get $n) (i32.const 1))) (i32.const 1)))

;; A hot call that remains is left to the engine, and two empty functions balance the two large ones.
;; passes: merge-blocks invite-inlining
;; run: f(5)
;; has: (func)
(func $main/mix (param $x i64) (result i64)
  (i64.xor (i64.mul (i64.add (local.get $x) (i64.const 0x7123456789abcdef)) (i64.const 0x723456789abcdef1))
           (i64.or (i64.and (local.get $x) (i64.const 0x73456789abcdef12)) (i64.const 0x7456789abcdef123))))
(func $main/f (export "f") (param $n i32) (result i64) (local $sum i64)
  (loop $next
    (local.set $sum (call $main/mix (i64.add (local.get $sum) (i64.const 0x756789abcdef1234))))
    (br_if $next (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (i64.xor (i64.mul (local.get $sum) (i64.const 0x76789abcdef12345)) (i64.const 0x7789abcdef123456)))
;; expect: code 118 -> 124 bytes
;;   (func $main/mix (param i64) (result i64)
;;     local.get 0
;;     i64.const 8152436061464415727
;;     i64.add
;;     i64.const 8229297495104872177
;;     i64.mul
;;     local.get 0
;;     i64.const 8306158928745328402
;;     i64.and
;;     i64.const 8383020362385781027
;;     i64.or
;;     i64.xor)
;;   (func $main/f (param i32) (result i64)
;;     (local i64)
;;     loop
;;       local.get 1
;;       i64.const 8459881796026176052
;;       i64.add
;;       call $main/mix
;;       local.set 1
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     local.get 1
;;     i64.const 8536743229665649477
;;     i64.mul
;;     i64.const 8613604663290377302
;;     i64.xor)
;;   (func)
;;   (func)
