;; At a level, a rotated loop starts with its field, which can then stay in a local.
;; level: O3
;; run: f(5, 8), f(0, 65536)
(memory (export "memory") 1)
(func $f (export "f") (param $n i32) (param $p i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (i32.store (local.get $p) (i32.add (i32.load (local.get $p)) (local.get $i)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next)))))
;; expect: code 39 -> 49 bytes
;;   (func $f (param i32 i32)
;;     (local i32 i32)
;;     local.get 0
;;     i32.const 0
;;     i32.le_s
;;     br_if 0
;;     local.get 1
;;     i32.load
;;     local.set 2
;;     loop
;;       local.get 2
;;       local.get 3
;;       i32.add
;;       local.set 2
;;       local.get 3
;;       i32.const 1
;;       i32.add
;;       local.tee 3
;;       local.get 0
;;       i32.lt_s
;;       br_if 0
;;     end
;;     local.get 1
;;     local.get 2
;;     i32.store)

;; shared
;; passes: merge-blocks rotate-loops simplify-arithmetic merge-blocks

;; The test moves to the bottom, and its copy still skips a loop without iterations.
;; run: f(0) = 0, f(-1) = 0, f(3) = 12
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (i32.add (local.get $sum) (local.get $i)))
;; expect: code 38 -> 41 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     local.get 0
;;     i32.const 0
;;     i32.gt_s
;;     if
;;       loop
;;         local.get 1
;;         local.get 0
;;         i32.add
;;         local.set 1
;;         local.get 2
;;         i32.const 1
;;         i32.add
;;         local.tee 2
;;         local.get 0
;;         i32.lt_s
;;         br_if 0
;;       end
;;     end
;;     local.get 1
;;     local.get 2
;;     i32.add)

;; For size, a loop is rotated where the copy folds away.
;; level: Oz
;; run: f(2) = 30
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.const 10)) (then
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (i32.add (local.get $sum) (local.get $i)))
;; expect: code 38 -> 33 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     loop
;;       local.get 1
;;       local.get 0
;;       i32.add
;;       local.set 1
;;       local.get 2
;;       i32.const 1
;;       i32.add
;;       local.tee 2
;;       i32.const 10
;;       i32.lt_s
;;       br_if 0
;;     end
;;     local.get 1
;;     local.get 2
;;     i32.add)

;; And otherwise stays.
;; level: Oz
;; run: f(3) = 12
(func $f (export "f") (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (i32.add (local.get $sum) (local.get $i)))
;; expect: code 38 -> 38 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32)
;;     loop
;;       local.get 1
;;       local.get 0
;;       i32.lt_s
;;       if
;;         local.get 2
;;         local.get 0
;;         i32.add
;;         local.set 2
;;         local.get 1
;;         i32.const 1
;;         i32.add
;;         local.set 1
;;         br 1
;;       end
;;     end
;;     local.get 2
;;     local.get 1
;;     i32.add)
