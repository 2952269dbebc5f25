;; shared
;; passes: remove-redundant-params peel-loops remove-redundant-params merge-blocks remove-dead-code
(import "env" "abort" (func $abort (param i32)))
(memory (export "memory") 1)
  ;; An array is its data's address, then its length.
  ;; At 16: four bytes at 100. At 32: twelve bytes at 32, which are the array itself.
  ;; At 48: four bytes that end on its first byte. At 64: six that start on its last.
(data (i32.const 16) "\64\00\00\00\04\00\00\00")
(data (i32.const 32) "\20\00\00\00\0c\00\00\00")
(data (i32.const 48) "\2d\00\00\00\04\00\00\00")
(data (i32.const 64) "\47\00\00\00\06\00\00\00")
(data (i32.const 100) "\01\02\03\04")

;; Loads behind a check stay in the first turn, where they may trap or never run.
;; run: f(16, 16, 4) = 20, f(65536, 65536, 0) = 0, f(16, 65536, 5) traps, f(48, 16, 5) throws
(func $f (export "f") (param $a i32) (param $b i32) (param $n i32) (result i32)
  (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (if (i32.ge_u (local.get $i) (i32.load offset=4 (local.get $a)))
        (then (call $abort (i32.const 1)) (unreachable)))
      (local.set $sum (i32.add (local.get $sum) (i32.add
        (i32.load8_u (i32.add (i32.load (local.get $a)) (local.get $i)))
        (i32.load8_u (i32.add (i32.load (local.get $b)) (local.get $i))))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $sum))
;; expect: code 72 -> 121 bytes
;;   (func $f (param i32 i32 i32) (result i32)
;;     (local i32 i32 i32)
;;     i32.const 0
;;     local.get 2
;;     i32.lt_s
;;     if
;;       i32.const 0
;;       local.get 0
;;       i32.load offset=4
;;       local.tee 4
;;       i32.lt_u
;;       if
;;         i32.const 0
;;         local.get 0
;;         i32.load
;;         local.tee 0
;;         i32.const 0
;;         i32.add
;;         i32.load8_u
;;         local.get 1
;;         i32.load
;;         local.tee 1
;;         i32.const 0
;;         i32.add
;;         i32.load8_u
;;         i32.add
;;         i32.add
;;         local.set 3
;;         i32.const 0
;;         i32.const 1
;;         i32.add
;;         local.set 5
;;         loop
;;           local.get 5
;;           local.get 2
;;           i32.ge_s
;;           br_if 2
;;           local.get 5
;;           local.get 4
;;           i32.ge_u
;;           br_if 1
;;           local.get 3
;;           local.get 0
;;           local.get 5
;;           i32.add
;;           i32.load8_u
;;           local.get 1
;;           local.get 5
;;           i32.add
;;           i32.load8_u
;;           i32.add
;;           i32.add
;;           local.set 3
;;           local.get 5
;;           i32.const 1
;;           i32.add
;;           local.set 5
;;           br 0
;;         end
;;       end
;;       i32.const 1
;;       call $abort
;;       unreachable
;;     end
;;     local.get 3)

;; A checked store may land on the array's own fields, at either end; then they are read again.
;; run: f(16, 0, 1, 9), f(32, 0, 1, 33), f(48, 3, -1, 200), f(64, 0, 1, 128)
(func $f (export "f") (param $a i32) (param $i i32) (param $step i32) (param $x i32)
  (loop $next
    (if (i32.ge_u (local.get $i) (i32.load offset=4 (local.get $a))) (then (return)))
    (i32.store8 (i32.add (i32.load (local.get $a)) (local.get $i)) (local.get $x))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (local.get $step))) (i32.const 8)))))
;; expect: code 44 -> 103 bytes
;;   (func $f (param i32 i32 i32 i32)
;;     (local i32 i32)
;;     loop
;;       local.get 1
;;       local.get 0
;;       i32.load offset=4
;;       local.tee 4
;;       i32.ge_u
;;       br_if 1
;;       local.get 0
;;       i32.load
;;       local.tee 5
;;       local.get 1
;;       i32.add
;;       local.get 3
;;       i32.store8
;;       local.get 1
;;       local.get 2
;;       i32.add
;;       local.tee 1
;;       i32.const 8
;;       i32.ge_u
;;       br_if 1
;;       local.get 0
;;       local.get 5
;;       i32.sub
;;       i32.const 7
;;       i32.add
;;       i64.extend_i32_u
;;       local.get 4
;;       i64.extend_i32_u
;;       i64.const 0
;;       i64.shl
;;       i64.const 7
;;       i64.add
;;       i64.lt_u
;;       br_if 0
;;     end
;;     loop
;;       local.get 1
;;       local.get 4
;;       i32.ge_u
;;       br_if 1
;;       local.get 5
;;       local.get 1
;;       i32.add
;;       local.get 3
;;       i32.store8
;;       local.get 1
;;       local.get 2
;;       i32.add
;;       local.tee 1
;;       i32.const 8
;;       i32.ge_u
;;       br_if 1
;;       br 0
;;     end)

;; A signed test does not bound an index that falls.
;; run: f(16) = -80
;; show: nothing
(func $f (export "f") (param $a i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.load offset=4 (local.get $a))) (then
      (i32.store (i32.add (i32.load (local.get $a)) (i32.shl (local.get $i) (i32.const 2))) (i32.const -99))
      (local.set $i (i32.sub (local.get $i) (i32.const 20)))
      (br_if $next (i32.gt_s (local.get $i) (i32.const -60))))))
  (i32.mul (local.get $i) (i32.const 2)))

;; A field that the loop writes is read again, while its neighbours are not.
;; run: f(16) = 13
;; show: nothing
(func $f (export "f") (param $a i32) (result i32) (local $i i32)
  (loop $next
    (i32.store offset=8 (local.get $a) (i32.add (i32.load offset=8 (local.get $a))
      (i32.sub (i32.load offset=4 (local.get $a)) (i32.shr_u (i32.load (local.get $a)) (i32.const 7)))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
  (i32.add (i32.load offset=8 (local.get $a)) (i32.const 1)))

;; The loop's own condition bounds a store, once the index is not negative.
;; run: f(16, 0) = 4, f(16, -80) = 0
;; show: nothing
;; has: i64.ge_u
(func $f (export "f") (param $a i32) (param $i i32) (result i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.load offset=4 (local.get $a))) (then
      (i32.store8 (i32.add (i32.load (local.get $a)) (local.get $i)) (i32.const 0))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))

;; A store with no bound keeps the loop as it is.
;; run: f(16, 18) = 3
;; lacks: i64.ge_u
(func $f (export "f") (param $a i32) (param $p i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.load offset=4 (local.get $a))) (then
      (i32.store8 (i32.add (local.get $p) (local.get $i)) (i32.shr_u (i32.load (local.get $a)) (i32.const 8)))
      (local.set $p (i32.xor (local.get $p) (i32.shr_u (local.get $i) (i32.const 8))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $i))
;; expect: code 57 -> 57 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32)
;;     loop (result i32)
;;       local.get 2
;;       local.get 2
;;       local.get 0
;;       i32.load offset=4
;;       i32.ge_s
;;       br_if 1
;;       drop
;;       local.get 1
;;       local.get 2
;;       i32.add
;;       local.get 0
;;       i32.load
;;       i32.const 8
;;       i32.shr_u
;;       i32.store8
;;       local.get 1
;;       local.get 2
;;       i32.const 8
;;       i32.shr_u
;;       i32.xor
;;       local.set 1
;;       local.get 2
;;       i32.const 1
;;       i32.add
;;       local.set 2
;;       br 0
;;     end)

;; A turn that has to grow the array starts again in the copy, and sees the new fields.
;; passes: remove-redundant-params split-slow-paths find-cold-blocks inline merge-blocks peel-loops remove-redundant-params merge-blocks remove-dead-code
;; run: f(16, 9), twice(48, 9) = 9
;; calls: grew(4), grew(7), grew(4), grew(7)
;; show: f put~slow
(module
  (import "env" "grew" (func $grew (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "\64\00\00\00\04\00\00\00")
  (data (i32.const 48) "\00\01\00\00\04\00\00\00")
  (func $put (param $a i32) (param $i i32)
    (if (i32.ge_u (local.get $i) (i32.load offset=4 (local.get $a))) (then
      (call $grew (local.get $i))
      (i32.store (local.get $a) (i32.add (i32.load (local.get $a)) (i32.const 32)))
      (i32.store offset=4 (local.get $a) (i32.add (local.get $i) (i32.const 3)))))
    (i32.store8 (i32.add (i32.load (local.get $a)) (local.get $i)) (i32.const 7)))
  (func $f (export "f") (param $a i32) (param $n i32) (local $i i32)
    (loop $next
      (call $put (local.get $a) (local.get $i))
      (br_if $next (i32.lt_s (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
  ;; This turn has already counted itself, so it must not start again. Nor does its check of
  ;; another index rule out the growth.
  (global $turns (mut i32) (i32.const 0))
  (func $twice (export "twice") (param $a i32) (param $n i32) (result i32) (local $i i32)
    (loop $next
      (global.set $turns (i32.add (global.get $turns) (i32.const 1)))
      (if (i32.ge_u (i32.shr_u (local.get $i) (i32.const 1)) (i32.load offset=4 (local.get $a)))
        (then (unreachable)))
      (call $put (local.get $a) (local.get $i))
      (br_if $next (i32.lt_s (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (global.get $turns)))
;; expect: code 131 -> 226 bytes
;;   (func $f (param i32 i32)
;;     (local i32 i32 i32)
;;     loop
;;       local.get 2
;;       local.get 0
;;       i32.load offset=4
;;       local.tee 3
;;       i32.lt_u
;;       if (result i32)
;;         i32.const 1
;;       else
;;         local.get 2
;;         local.get 0
;;         call $put~slow
;;         i32.const 0
;;       end
;;       local.get 0
;;       i32.load
;;       local.tee 4
;;       local.get 2
;;       i32.add
;;       i32.const 7
;;       i32.store8
;;       local.get 2
;;       i32.const 1
;;       i32.add
;;       local.tee 2
;;       local.get 1
;;       i32.ge_s
;;       br_if 1
;;       local.get 0
;;       local.get 4
;;       i32.sub
;;       i32.const 7
;;       i32.add
;;       i64.extend_i32_u
;;       local.get 3
;;       i64.extend_i32_u
;;       i64.const 0
;;       i64.shl
;;       i64.const 7
;;       i64.add
;;       i64.ge_u
;;       i32.and
;;       i32.eqz
;;       br_if 0
;;       loop
;;         local.get 2
;;         local.get 3
;;         i32.ge_u
;;         br_if 1
;;         local.get 4
;;         local.get 2
;;         i32.add
;;         i32.const 7
;;         i32.store8
;;         local.get 2
;;         i32.const 1
;;         i32.add
;;         local.tee 2
;;         local.get 1
;;         i32.ge_s
;;         br_if 2
;;         br 0
;;       end
;;     end)
;;   (func $put~slow (param i32 i32)
;;     local.get 0
;;     call $grew
;;     local.get 1
;;     local.get 1
;;     i32.load
;;     i32.const 32
;;     i32.add
;;     i32.store
;;     local.get 1
;;     local.get 0
;;     i32.const 3
;;     i32.add
;;     i32.store offset=4)
