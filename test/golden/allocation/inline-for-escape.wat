;; Inlining the calls that make an object escape, as summarize-objects describes them.
;; shared
;; include: ../tracing/runtime.inc
;; include: classes.inc
;; passes: trust-runtime inline-for-escape replace-objects remove-dead-code summarize-objects
;; show: f
(func $twice (param $p i32) (result i32) (i32.shl (i32.load (local.get $p)) (i32.const 1)))
(func $keep (param $p i32) (global.set $kept (local.get $p)))

;; The call that makes the object and the one that reads it are both inlined.
;; run: f(4) = 8
;; removed: allocation 1
;; lacks: call
(func $f (export "f") (param $x i32) (result i32) (call $twice (call $box (local.get $x))))
;; expect: code 328 -> 160 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.shl)

;; No call is inlined if one of them lets the object escape.
;; run: f(4) = 8
;; removed: allocation 0
;; has: call $twice
(func $f (export "f") (param $x i32) (result i32) (local $p i32)
  (call $keep (local.tee $p (call $box (local.get $x))))
  (call $twice (local.get $p)))
;; expect: code 336 -> 317 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $box
;;     local.tee 0
;;     call $keep
;;     local.get 0
;;     call $twice)

;; An object that the function returns is left to its callers.
;; run: f(4)
;; has: call $box
(func $f (export "f") (param $x i32) (result i32) (call $box (local.get $x)))
;; expect: code 326 -> 299 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     call $box)
