;; shared
;; passes: remove-redundant-params split-slow-paths
(import "host" "grow" (func $grow (param i32) (result i32)))
(memory (export "memory") 1)
(func (export "run") (param i32 i32) (result i32) (call $f (local.get 0) (local.get 1)))

;; The path that calls out moves to a function of its own.
;; run: run(8, 0) = 0, run(8, 5) = 1, run(8, -1) traps
;; calls: grow(5)
;; show: f f~slow
(func $f (param $p i32) (param $n i32) (result i32)
  (if (local.get $n) (then
    (if (i32.lt_s (local.get $n) (i32.const 0)) (then (unreachable)))
    (i32.store (local.get $p) (call $grow (local.get $n)))
    (i32.store offset=4 (local.get $p) (i32.add (local.get $n) (i32.const 1)))))
  (i32.load (local.get $p)))
;; expect: code 51 -> 60 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 1
;;     if
;;       local.get 1
;;       local.get 0
;;       call $f~slow
;;     end
;;     local.get 0
;;     i32.load)
;;   (func $f~slow (param i32 i32)
;;     local.get 0
;;     i32.const 0
;;     i32.lt_s
;;     if
;;       unreachable
;;     end
;;     local.get 1
;;     local.get 0
;;     call $grow
;;     i32.store
;;     local.get 1
;;     local.get 0
;;     i32.const 1
;;     i32.add
;;     i32.store offset=4)

;; One that hands a value on stays.
;; run: run(8, 0) = 0, run(8, 5) = 1
;; lacks: ~slow
;; show: nothing
(func $f (param $p i32) (param $n i32) (result i32)
  (if (local.get $n) (then
    (i32.store (local.get $p) (i32.mul (local.get $n) (i32.const 1000)))
    (i32.store offset=4 (local.get $p) (i32.add (local.get $n) (i32.const 1)))
    (local.set $n (call $grow (local.get $n)))))
  (local.get $n))
