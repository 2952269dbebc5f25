;; shared
;; passes: remove-redundant-params hoist-invariants merge-blocks
(import "host" "log" (func $log (param i32)))
(memory (export "memory") 1)
(data (i32.const 8) "\05\00\00\00\03\00\00\00")

;; The length leaves from the header, and vouches for the field before it.
;; run: f(8) = 15, f(65536) traps
(func $f (export "f") (param $p i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.load offset=4 (local.get $p))) (then
      (local.set $sum (i32.add (local.get $sum) (i32.load (local.get $p))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $sum))
;; expect: code 41 -> 46 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32 i32)
;;     local.get 0
;;     i32.load offset=4
;;     local.set 3
;;     local.get 0
;;     i32.load
;;     local.set 0
;;     loop (result i32)
;;       local.get 2
;;       local.get 1
;;       local.get 3
;;       i32.ge_s
;;       br_if 1
;;       local.get 0
;;       i32.add
;;       local.set 2
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.set 1
;;       br 0
;;     end)

;; A guarded load or division stays behind its guard.
;; run: f(65536, 0) = 0, f(8, 2) = 4
(func $f (export "f") (param $p i32) (param $n i32) (result i32) (local $i i32) (local $sum i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (local.get $n)) (then
      (local.set $sum (i32.add (local.get $sum) (i32.div_u (i32.load (local.get $p)) (local.get $n))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (local.get $sum))
;; expect: code 41 -> 38 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32 i32)
;;     loop (result i32)
;;       local.get 3
;;       local.get 2
;;       local.get 1
;;       i32.ge_s
;;       br_if 1
;;       local.get 0
;;       i32.load
;;       local.get 1
;;       i32.div_u
;;       i32.add
;;       local.set 3
;;       local.get 2
;;       i32.const 1
;;       i32.add
;;       local.set 2
;;       br 0
;;     end)

;; A trap does not move before a write.
;; run: f(0) traps
(global $turns (export "turns") (mut i32) (i32.const 0))
(func $f (export "f") (param $n i32)
  (loop $next
    (global.set $turns (i32.add (global.get $turns) (i32.const 1)))
    (br_if $next (i32.lt_u (global.get $turns) (i32.div_u (i32.const 6) (local.get $n))))))
;; expect: code 24 -> 24 bytes
;;   (func $f (param i32)
;;     loop
;;       global.get $turns
;;       i32.const 1
;;       i32.add
;;       global.set $turns
;;       global.get $turns
;;       i32.const 6
;;       local.get 0
;;       i32.div_u
;;       i32.lt_u
;;       br_if 0
;;     end)

;; A store that may overlap keeps the load in the loop, also from an inner loop.
;; run: f(8, 8) = 1
(func $f (export "f") (param $p i32) (param $q i32) (result i32) (local $i i32)
  (loop $outer
    (if (i32.lt_s (local.get $i) (i32.load (local.get $p))) (then
      (loop $inner
        (i32.store (local.get $q) (i32.const 0))
        (br_if $inner (i32.eqz (local.tee $i (i32.add (local.get $i) (i32.const 1))))))
      (br $outer))))
  (local.get $i))
;; expect: code 44 -> 44 bytes
;;   (func $f (param i32 i32) (result i32)
;;     (local i32)
;;     loop (result i32)
;;       local.get 2
;;       local.get 2
;;       local.get 0
;;       i32.load
;;       i32.ge_s
;;       br_if 1
;;       drop
;;       loop (result i32)
;;         local.get 1
;;         i32.const 0
;;         i32.store
;;         local.get 2
;;         i32.const 1
;;         i32.add
;;         local.tee 2
;;         i32.eqz
;;         br_if 0
;;         br 1
;;       end
;;     end)

;; So does a call to the host.
;; run: f(12)
;; calls: log(3), log(3)
(func $f (export "f") (param $p i32) (local $i i32)
  (loop $next
    (call $log (i32.load (local.get $p)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 2)))))
;; expect: code 28 -> 28 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     loop
;;       local.get 0
;;       i32.load
;;       call $log
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       i32.const 2
;;       i32.lt_u
;;       br_if 0
;;     end)

;; A field vouches for nothing after it.
;; run: f(65532) = 0
;; show: nothing
(func $f (export "f") (param $p i32) (result i32) (local $i i32)
  (loop $next
    (if (i32.lt_s (local.get $i) (i32.load (local.get $p))) (then
      (local.set $i (i32.add (local.get $i) (i32.load offset=4 (local.get $p))))
      (br $next))))
  (local.get $i))
