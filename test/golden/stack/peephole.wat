;; Short runs of instructions get shorter.
;; shared
;; passes: peephole
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))

;; Identities and copies to the same local go.
;; run: f(5) = 5
;; lacks: const
;; lacks: local.set
(func $f (export "f") (param i32) (result i32)
  (local.set 0 (i32.add (local.get 0) (i32.const 0)))
  (i32.and (i32.mul (local.tee 0 (local.get 0)) (i32.const 1)) (i32.const -1)))
;; expect: code 21 -> 6 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0)

;; Tests against zero fold into comparisons and branches.
;; run: f(0, 1) = 0, f(2, 2) = 1, f(2, 3) = 0
;; lacks: i32.const
(func $f (export "f") (param i64 i64) (result i32)
  (if (result i32) (i64.ne (local.get 0) (i64.const 0))
    (then (i64.eqz (i64.sub (local.get 0) (local.get 1))))
    (else (i32.eq (i64.lt_u (local.get 0) (local.get 1)) (i32.const 0)))))
;; expect: code 27 -> 22 bytes
;;   (func $f (param i64 i64) (result i32)
;;     local.get 0
;;     i64.eqz
;;     i32.eqz
;;     if (result i32)
;;       local.get 0
;;       local.get 1
;;       i64.eq
;;     else
;;       local.get 0
;;       local.get 1
;;       i64.ge_u
;;     end)

;; A float ordering keeps its eqz, and a double eqz stays where its value is used.
;; run: f(NaN, 7) = 2
(func $f (export "f") (param f64 i32) (result i32)
  (i32.add (i32.eqz (f64.lt (local.get 0) (f64.const 0))) (i32.eqz (i32.eqz (local.get 1)))))
;; expect: code 22 -> 22 bytes
;;   (func $f (param f64 i32) (result i32)
;;     local.get 0
;;     f64.const 0
;;     f64.lt
;;     i32.eqz
;;     local.get 1
;;     i32.eqz
;;     i32.eqz
;;     i32.add)

;; A constant just past a LEB boundary comes back within it.
;; run: f(-1) = 1, f(0) = 1, f(-129) = 0
;; has: i32.const -64
;; has: i32.const 63
(func $f (export "f") (param i32) (result i32)
  (i32.add
    (i32.lt_u (i32.add (local.get 0) (i32.const 64)) (i32.const 64))
    (i32.and (i32.gt_s (local.get 0) (i32.const -65)) (i32.eqz (local.get 0)))))
;; expect: code 25 -> 22 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const -64
;;     i32.sub
;;     i32.const 63
;;     i32.le_u
;;     local.get 0
;;     i32.const -64
;;     i32.ge_s
;;     local.get 0
;;     i32.eqz
;;     i32.and
;;     i32.add)

;; Wide constants are computed from narrow ones.
;; passes: shorten-constants
;; run: f() = [2 0.5 -3 4294967295 -4503599627370496]
;; has: f64.convert_i32_s
;; has: f64.promote_f32
;; has: i64.shl
(func $f (export "f") (result f64 f64 f32 i64 i64)
  (f64.const 2) (f64.const 0.5) (f32.const -3) (i64.const 0xffffffff) (i64.const 0xfff0000000000000))
;; expect: code 42 -> 24 bytes
;;   (func $f (result f64 f64 f32 i64 i64)
;;     i32.const 2
;;     f64.convert_i32_s
;;     f32.const 0.5
;;     f64.promote_f32
;;     i32.const -3
;;     f32.convert_i32_s
;;     i32.const -1
;;     i64.extend_i32_u
;;     i64.const -1
;;     i64.const 52
;;     i64.shl)

;; Negative zero and NaN keep their bits.
;; passes: shorten-constants
;; run: f() = [-0 -0 9219994337134247936]
;; lacks: convert
(func $f (export "f") (result f64 f32 i64)
  (f64.const -0) (f32.const -0) (i64.reinterpret_f64 (f64.const nan:0x4000000000000)))
;; expect: code 28 -> 25 bytes
;;   (func $f (result f64 f32 i64)
;;     f32.const -0
;;     f64.promote_f32
;;     f32.const -0
;;     f64.const NaN
;;     i64.reinterpret_f64)

;; Unused locals go, and those of one type share a declaration.
;; passes: order-locals
;; run: f(2) = 5
;; has: (local i32 i32 f64)
(func $f (export "f") (param i32) (result i32) (local i32 f64 i64 i32)
  (local.set 2 (f64.const 3))
  (local.set 1 (local.get 0))
  (local.set 4 (i32.trunc_f64_s (local.get 2)))
  (i32.add (local.get 1) (local.get 4)))
;; expect: code 37 -> 33 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32 f64)
;;     f64.const 3
;;     local.set 3
;;     local.get 0
;;     local.set 1
;;     local.get 3
;;     i32.trunc_f64_s
;;     local.set 2
;;     local.get 1
;;     local.get 2
;;     i32.add)
