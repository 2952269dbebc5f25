;; shared
;; passes: find-cold-blocks keep-in-locals merge-blocks
(import "host" "log" (func $log (param i32)))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))
(global $h (export "h") (mut i32) (i32.const 0))
(func $double-g (global.set $g (i32.shl (global.get $g) (i32.const 1))))
(func $copy-g (global.set $h (global.get $g)))

;; A global is read before the loop and written after it.
;; run: f(5, 0, 0)
;; show: f
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (global.set $g (i32.add (global.get $g) (i32.const 3)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
;; expect: code 45 -> 44 bytes
;;   (func $f (param i32 i32 i32)
;;     (local i32)
;;     global.get $g
;;     local.set 1
;;     loop
;;       local.get 1
;;       i32.const 3
;;       i32.add
;;       local.set 1
;;       local.get 3
;;       i32.const 1
;;       i32.add
;;       local.tee 3
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end
;;     local.get 1
;;     global.set $g)

;; So is a field, if its first access comes before any effect.
;; run: f(5, 8, 0), f(5, 65536, 0) traps
;; show: f
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (i32.store (local.get $p) (i32.add (i32.load (local.get $p)) (i32.const 3)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
;; expect: code 51 -> 50 bytes
;;   (func $f (param i32 i32 i32)
;;     (local i32)
;;     local.get 1
;;     i32.load
;;     local.set 2
;;     loop
;;       local.get 2
;;       i32.const 3
;;       i32.add
;;       local.set 2
;;       local.get 3
;;       i32.const 1
;;       i32.add
;;       local.tee 3
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end
;;     local.get 1
;;     local.get 2
;;     i32.store)

;; A field that the loop may never reach is not loaded ahead, where that could trap.
;; run: f(5, 65536, 0), f(5, 8, 1)
;; show: nothing
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (if (local.get $q) (then (i32.store (local.get $p) (i32.add (i32.load (local.get $p)) (i32.const 3)))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; Nor is one whose first access follows a visible write.
;; run: f(5, 65536, 0) traps
;; show: nothing
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (global.set $h (i32.const 1)) (i32.store (local.get $p) (i32.add (i32.load (local.get $p)) (i32.const 3)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; The store stays in a loop that may trap, because the host sees the global afterwards.
;; run: f(5, 65528, 0) traps
;; show: f
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (global.set $g (i32.add (global.get $g) (i32.const 3)))
    (drop (i32.load (i32.add (local.get $p) (i32.shl (local.get $i) (i32.const 2)))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
;; expect: code 57 -> 54 bytes
;;   (func $f (param i32 i32 i32)
;;     (local i32)
;;     global.get $g
;;     local.set 2
;;     loop
;;       local.get 2
;;       i32.const 3
;;       i32.add
;;       local.tee 2
;;       global.set $g
;;       local.get 1
;;       local.get 3
;;       i32.const 2
;;       i32.shl
;;       i32.add
;;       i32.load
;;       drop
;;       local.get 3
;;       i32.const 1
;;       i32.add
;;       local.tee 3
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end)

;; That holds too for an access that comes first in the loop, if its address moves.
;; run: f(9, 65520, 0) traps
;; show: nothing
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (drop (i32.load (i32.add (local.get $p) (i32.shl (local.get $i) (i32.const 2)))))
    (global.set $g (i32.add (global.get $g) (i32.const 3)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; A rare call finds the global written, and the loop goes on with what the call left.
;; run: f(9, 4, 6)
;; show: f
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (global.set $g (i32.add (global.get $g) (i32.const 3)))
    (if (i32.ge_u (local.get $i) (local.get $p)) (then (if (i32.le_u (local.get $i) (local.get $q)) (then
      (call $copy-g) (call $double-g)))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
;; expect: code 65 -> 84 bytes
;;   (func $f (param i32 i32 i32)
;;     (local i32 i32)
;;     global.get $g
;;     local.set 4
;;     loop
;;       local.get 4
;;       i32.const 3
;;       i32.add
;;       local.set 4
;;       local.get 3
;;       local.get 1
;;       i32.ge_u
;;       if
;;         local.get 3
;;         local.get 2
;;         i32.gt_u
;;         br_if 0
;;         local.get 4
;;         global.set $g
;;         call $copy-g
;;         local.get 4
;;         global.set $g
;;         call $double-g
;;         global.get $g
;;         local.set 4
;;       end
;;       local.get 3
;;       i32.const 1
;;       i32.add
;;       local.tee 3
;;       local.get 0
;;       i32.lt_u
;;       br_if 0
;;     end
;;     local.get 4
;;     global.set $g)

;; A store through another pointer may hit the field.
;; run: f(6, 8, 8), f(6, 16, 18)
;; show: nothing
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (loop $next
    (i32.store (local.get $p) (i32.add (i32.load (local.get $p)) (i32.const 3)))
    (if (i32.eq (local.get $i) (i32.const 2)) (then (i32.store (local.get $q) (i32.const 100))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; Every exit writes the global back.
;; run: f(9, 4, 0), f(3, 7, 0)
;; calls: log(15)
;; show: nothing
(func $f (export "f") (param $n i32) (param $p i32) (param $q i32) (local $i i32)
  (block $early
    (loop $next
      (global.set $g (i32.add (global.get $g) (i32.const 3))) (br_if $early (i32.eq (local.get $i) (local.get $p)))
      (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (return))
  (call $log (global.get $g)))
