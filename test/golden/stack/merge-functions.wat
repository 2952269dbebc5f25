;; Functions that are alike become one.
;; shared
;; passes: merge-duplicates remove-unused

;; Callers become identical once their callees have merged, recursive ones too.
;; run: f(3) = 8
;; lacks: $copy
(func $count (param i32) (result i32)
  (if (result i32) (local.get 0)
    (then (i32.add (call $count (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
    (else (i32.const 1))))
(func $outer (param i32) (result i32) (call $count (local.get 0)))
(func $copyOfOuter (param i32) (result i32) (call $copyOfCount (local.get 0)))
(func $copyOfCount (param i32) (result i32)
  (if (result i32) (local.get 0)
    (then (i32.add (call $copyOfCount (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
    (else (i32.const 1))))
(func $f (export "f") (param i32) (result i32) (i32.add (call $outer (local.get 0)) (call $copyOfOuter (local.get 0))))
;; expect: code 69 -> 41 bytes
;;   (func $count (param i32) (result i32)
;;     local.get 0
;;     if (result i32)
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       call $count
;;       i32.const 1
;;       i32.add
;;     else
;;       i32.const 1
;;     end)
;;   (func $outer (param i32) (result i32)
;;     local.get 0
;;     call $count)
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $outer
;;     local.get 0
;;     call $outer
;;     i32.add)

;; Functions that call different things stay apart.
;; run: f() = 3
(func $one (result i32) (i32.const 1))
(func $two (result i32) (i32.const 2))
(func $first (result i32) (call $one))
(func $second (result i32) (call $two))
(func $f (export "f") (result i32) (i32.add (call $first) (call $second)))
;; expect: code 29 -> 29 bytes
;;   (func $one (result i32)
;;     i32.const 1)
;;   (func $two (result i32)
;;     i32.const 2)
;;   (func $first (result i32)
;;     call $one)
;;   (func $second (result i32)
;;     call $two)
;;   (func $f (result i32)
;;     call $first
;;     call $second
;;     i32.add)

;; The entries of a private table merge.
;; run: f(1) = 1
;; lacks: $copy
(table funcref (elem $one $copy))
(func $one (result i32) (i32.const 1))
(func $copy (result i32) (i32.const 1))
(func $f (export "f") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))
;; expect: code 19 -> 14 bytes
;;   (elem (i32.const 0) func $one $one)
;;   (func $one (result i32)
;;     i32.const 1)
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call_indirect (type 0))

;; The entries of a table that code reads stay distinct.
;; run: f(1)
;; has: func $copy
(table funcref (elem $one $copy))
(func $one (result i32) (i32.const 1))
(func $copy (result i32) (i32.const 1))
(func $f (export "f") (param i32) (result funcref) (table.get (local.get 0)))
;; expect: code 18 -> 18 bytes
;;   (elem (i32.const 0) func $one $copy)
;;   (func $one (result i32)
;;     i32.const 1)
;;   (func $copy (result i32)
;;     i32.const 1)
;;   (func $f (param i32) (result funcref)
;;     local.get 0
;;     table.get 0)

;; So do those of an exported table.
;; has: func $copy
(table (export "table") funcref (elem $one $copy))
(func $one (result i32) (i32.const 1))
(func $copy (result i32) (i32.const 1))
;; expect: code 11 -> 11 bytes
;;   (elem (i32.const 0) func $one $copy)
;;   (func $one (result i32)
;;     i32.const 1)
;;   (func $copy (result i32)
;;     i32.const 1)

;; Two exports stay two functions, though for size one calls the other.
;; level: Oz
;; run: f(2) = 1002000, g(3) = 1003000
;; has: call $f
(func $f (export "f") (param i32) (result i32)
  (i32.mul (i32.add (local.get 0) (i32.const 1000)) (i32.const 1000)))
(func $g (export "g") (param i32) (result i32)
  (i32.mul (i32.add (local.get 0) (i32.const 1000)) (i32.const 1000)))
;; expect: code 27 -> 21 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1000
;;     i32.add
;;     i32.const 1000
;;     i32.mul)
;;   (func $g (param i32) (result i32)
;;     local.get 0
;;     call $f)

;; Functions that differ in constants take them as parameters, from a forwarder or from their callers.
;; passes: merge-similar remove-unused
;; run: f(2) = 3001000, g(2) = 4001000
;; lacks: func $private (
(func $private (param i32) (result i32) (local i32)
  (local.set 1 (i32.add (local.get 0) (i32.const 2998)))
  (i32.add (i32.mul (local.get 1) (i32.const 1000)) (i32.rem_u (i32.const 1000) (i32.const 2998)))
  (i32.and (i32.const 0xfffffff)) (i32.or (i32.const 0)))
(func $g (export "g") (param i32) (result i32) (local i32)
  (local.set 1 (i32.add (local.get 0) (i32.const 3998)))
  (i32.add (i32.mul (local.get 1) (i32.const 1000)) (i32.rem_u (i32.const 1000) (i32.const 3998)))
  (i32.and (i32.const 0xfffffff)) (i32.or (i32.const 0)))
(func $f (export "f") (param i32) (result i32) (call $private (local.get 0)))
;; expect: code 82 -> 56 bytes
;;   (func $g (param i32) (result i32)
;;     local.get 0
;;     i32.const 3998
;;     call $private|shared)
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 2998
;;     call $private|shared)
;;   (func $private|shared (param i32 i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     local.get 1
;;     i32.add
;;     local.set 2
;;     local.get 2
;;     i32.const 1000
;;     i32.mul
;;     i32.const 1000
;;     local.get 1
;;     i32.rem_u
;;     i32.add
;;     i32.const 268435455
;;     i32.and
;;     i32.const 0
;;     i32.or)

;; Functions too small to pay for their forwarders stay.
;; passes: merge-similar remove-unused
;; run: f() = 1, g() = 2
;; lacks: call
(func $f (export "f") (result i32) (i32.const 1))
(func $g (export "g") (result i32) (i32.const 2))
;; expect: code 11 -> 11 bytes
;;   (func $f (result i32)
;;     i32.const 1)
;;   (func $g (result i32)
;;     i32.const 2)
