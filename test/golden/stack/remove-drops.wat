;; Values that nothing uses are not computed.
;; shared
;; passes: remove-drops
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; The effects among the operands stay, in their order.
;; run: f()
;; calls: log(1), log(2), log(3)
;; lacks: select
(func $f (export "f")
  (drop (i32.eqz (select (call $log (i32.const 1)) (call $log (i32.const 2)) (call $log (i32.const 3))))))
;; expect: code 19 -> 19 bytes
;;   (func $f
;;     i32.const 1
;;     call $log
;;     i32.const 2
;;     call $log
;;     i32.const 3
;;     call $log
;;     drop
;;     drop
;;     drop)

;; A dropped tee is a set.
;; run: f(1) = 5
;; lacks: drop
(func $f (export "f") (param i32) (result i32)
  (drop (i32.add (local.tee 0 (i32.const 5)) (global.get $g)))
  (local.get 0))
;; expect: code 14 -> 10 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 5
;;     local.set 0
;;     local.get 0)

;; A load may trap, so it stays.
;; run: f(-1) traps
(func $f (export "f") (param i32) (drop (i32.load (local.get 0))))
;; expect: code 10 -> 10 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.load
;;     drop)

;; A value goes from below other code, and so does one that a return discards.
;; run: f() = 3
;; lacks: i32.const 70
;; lacks: i32.const 80
(func $f (export "f") (result i32)
  i32.const 80
  i32.const 70
  (call $note (i32.const 1))
  drop
  i32.const 3
  return)
;; expect: code 18 -> 11 bytes
;;   (func $f (result i32)
;;     i32.const 1
;;     call $note
;;     i32.const 3
;;     return)

;; One of several results is left to its drop.
;; run: f() = 1
;; has: drop
(func $pair (result i32 i32) (i32.const 1) (i32.const 2))
(func $f (export "f") (result i32) (call $pair) (drop))
;; expect: code 14 -> 14 bytes
;;   (func $pair (result i32 i32)
;;     i32.const 1
;;     i32.const 2)
;;   (func $f (result i32)
;;     call $pair
;;     drop)
