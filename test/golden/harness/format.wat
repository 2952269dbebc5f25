;; Every part of the golden format, at a level that leaves the code alone.
;; shared
;; level: O0
(import "host" "log" (func $log (param i64) (result i32)))
(import "host" "throw" (func $throw))
(import "host" "base" (global $base i32))
(import "host" "memory" (memory 1))

;; Results, traps and host calls are checked on both versions.
;; run: divide(6, 3) = 2, divide(1, 0) traps
;; calls: log(6), log(1)
;; has: i32.div_s
;; lacks: i32.div_u
(func $divide (export "divide") (param i32 i32) (result i32)
  (i32.store (global.get $base) (call $log (i64.extend_i32_s (local.get 0))))
  (i32.div_s (local.get 0) (local.get 1)))
;; expect: code 19 -> 19 bytes
;;   (func $divide (param i32 i32) (result i32)
;;     global.get $base
;;     local.get 0
;;     i64.extend_i32_s
;;     call $log
;;     i32.store
;;     local.get 0
;;     local.get 1
;;     i32.div_s)

;; Values of every number type cross the boundary.
;; run: swap(-0, 9007199254740993) = [9007199254740993 -0], fail() throws
;; show: swap
(func $swap (export "swap") (param f64 i64) (result i64 f64) (local.get 1) (local.get 0))
(func (export "fail") (call $throw))
;; expect: code 13 -> 13 bytes
;;   (func $swap (param f64 i64) (result i64 f64)
;;     local.get 1
;;     local.get 0)

;; A whole module stands alone, and may need a newer engine.
;; run: box(5) = 5
;; show: nothing
(module
  (type $box (struct (field i32)))
  (func (export "box") (param i32) (result i32)
    (struct.get $box 0 (struct.new $box (local.get 0)))))
