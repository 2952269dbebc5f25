;; shared
;; passes: remove-dead-stores
(import "host" "log" (func $log (param i32)))
(memory (export "memory") 1)

;; A store that is overwritten at once goes; the second traps in its place.
;; run: f(8), f(65536) traps
;; lacks: i32.const 1
(func $f (export "f") (param $p i32)
  (i32.store (local.get $p) (i32.const 1))
  (i32.store (local.get $p) (i32.const 2)))
;; expect: code 18 -> 11 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 2
;;     i32.store)

;; The host would see the first store after a trap between the two.
;; run: divide(8, 0) traps, load(16, 65536) traps
(func $divide (export "divide") (param $p i32) (param $x i32)
  (i32.store (local.get $p) (i32.const 1))
  (i32.store (local.get $p) (i32.div_u (i32.const 6) (local.get $x))))
(func $load (export "load") (param $p i32) (param $q i32)
  (i32.store (local.get $p) (i32.const 1))
  (i32.store (local.get $q) (i32.const 3))
  (i32.store (local.get $p) (i32.const 2)))
;; expect: code 45 -> 45 bytes
;;   (func $divide (param i32 i32)
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     local.get 0
;;     i32.const 6
;;     local.get 1
;;     i32.div_u
;;     i32.store)
;;   (func $load (param i32 i32)
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     local.get 1
;;     i32.const 3
;;     i32.store
;;     local.get 0
;;     i32.const 2
;;     i32.store)

;; A store that may trap keeps the write after it from happening.
;; run: f(65536) traps
(func $f (export "f") (param $p i32)
  (i32.store (local.get $p) (i32.const 1))
  (i32.store (local.get $p) (i32.const 2))
  (i32.store (i32.const 0) (i32.const 3))
  (i32.store (local.get $p) (i32.const 4)))
;; expect: code 32 -> 25 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     i32.const 0
;;     i32.const 3
;;     i32.store
;;     local.get 0
;;     i32.const 4
;;     i32.store)

;; Once the highest field has been reached, the stores to all of them are safe to drop.
;; run: f(8), f(65530) traps
;; lacks: i32.const 0
(func $f (export "f") (param $p i32)
  (i32.store offset=8 (local.get $p) (i32.const 3))
  (i32.store (local.get $p) (i32.const 0))
  (i32.store offset=4 (local.get $p) (i32.const 0))
  (i64.store (local.get $p) (i64.const 7)))
;; expect: code 32 -> 18 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 3
;;     i32.store offset=8
;;     local.get 0
;;     i64.const 7
;;     i64.store)

;; A wider store may trap where the narrow one did not, and a narrower one leaves bytes behind.
;; run: wider(65532) traps, narrower(8)
(func $wider (export "wider") (param $p i32)
  (i32.store (local.get $p) (i32.const 1))
  (i64.store (local.get $p) (i64.const 2)))
(func $narrower (export "narrower") (param $p i32)
  (i32.store (local.get $p) (i32.const -1))
  (i32.store8 (local.get $p) (i32.const 2)))
;; expect: code 35 -> 35 bytes
;;   (func $wider (param i32)
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     local.get 0
;;     i64.const 2
;;     i64.store)
;;   (func $narrower (param i32)
;;     local.get 0
;;     i32.const -1
;;     i32.store
;;     local.get 0
;;     i32.const 2
;;     i32.store8)

;; A read of the place keeps the store.
;; run: f() = 1
(func $f (export "f") (result i32)
  (i32.store (i32.const 8) (i32.const 256))
  (i32.load8_u (i32.const 9))
  (i32.store (i32.const 8) (i32.const 2)))
;; expect: code 24 -> 24 bytes
;;   (func $f (result i32)
;;     i32.const 8
;;     i32.const 256
;;     i32.store
;;     i32.const 9
;;     i32.load8_u
;;     i32.const 8
;;     i32.const 2
;;     i32.store)

;; Both arms must overwrite a global.
;; run: both(1), one(0)
(global $g (export "g") (mut i32) (i32.const 0))
(func $both (export "both") (param $c i32)
  (global.set $g (i32.const 1))
  (if (local.get $c) (then (global.set $g (i32.const 2))) (else (global.set $g (i32.const 3)))))
(func $one (export "one") (param $c i32)
  (global.set $g (i32.const 4))
  (if (local.get $c) (then (global.set $g (i32.const 5)))))
;; expect: code 38 -> 34 bytes
;;   (func $both (param i32)
;;     local.get 0
;;     if
;;       i32.const 2
;;       global.set $g
;;     else
;;       i32.const 3
;;       global.set $g
;;     end)
;;   (func $one (param i32)
;;     i32.const 4
;;     global.set $g
;;     local.get 0
;;     if
;;       i32.const 5
;;       global.set $g
;;     end)

;; The host may look in between.
;; run: f()
;; has: i32.const 1
(func $f (export "f")
  (i32.store (i32.const 8) (i32.const 1))
  (call $log (i32.const 0))
  (i32.store (i32.const 8) (i32.const 2)))
;; expect: code 22 -> 22 bytes
;;   (func $f
;;     i32.const 8
;;     i32.const 1
;;     i32.store
;;     i32.const 0
;;     call $log
;;     i32.const 8
;;     i32.const 2
;;     i32.store)

;; A store that is safe itself is seen if an unrelated access traps after it.
;; run: storing(65536) traps, loading(65536) traps
;; show: nothing
(global $g (export "g") (mut i32) (i32.const 0))
(func (export "storing") (param $q i32)
  (i32.store (i32.const 8) (i32.const 1))
  (i32.store (local.get $q) (i32.const 3))
  (i32.store (i32.const 8) (i32.const 2)))
(func (export "loading") (param $q i32)
  (global.set $g (i32.const 1))
  (global.set $g (i32.load (local.get $q))))

;; The store that takes over a trap no longer covers the narrow one before it.
;; run: f(65532) traps
(func $f (export "f") (param $p i32)
  (drop (i32.load (local.get $p)))
  (i32.store (local.get $p) (i32.const 1))
  (i64.store (local.get $p) (i64.const 2))
  (i64.store (local.get $p) (i64.const 3)))
;; expect: code 31 -> 24 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.load
;;     drop
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     local.get 0
;;     i64.const 3
;;     i64.store)
