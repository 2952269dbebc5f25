;; A constant waits on the stack for the exits that carry it.
;; shared
;; passes: carry-constants
;; level: Oz
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))

;; Early returns share one constant, and another takes its place.
;; run: f(1, 0) = 0, f(0, 1) = 0, f(0, 0) = 7
;; lacks: return
(func $f (export "f") (param i32 i32) (result i32)
  (if (local.get 0) (then (return (i32.const 0))))
  (call $note (i32.const 1))
  (if (local.get 1) (then (return (i32.const 0))))
  (if (call $log (i32.const 2)) (then (return (i32.const 7))))
  (i32.const 9))
;; expect: code 36 -> 30 bytes
;;   (func $f (param i32 i32) (result i32)
;;     i32.const 0
;;     local.get 0
;;     br_if 0
;;     i32.const 1
;;     call $note
;;     local.get 1
;;     br_if 0
;;     drop
;;     i32.const 7
;;     i32.const 2
;;     call $log
;;     br_if 0
;;     drop
;;     i32.const 9)

;; A chain of ifs with the constant in either arm becomes flat.
;; run: f(1, 1) = 0, f(0, 0) = 0, f(0, 1) = 1
;; lacks: else
(func $f (export "f") (param i32 i32) (result i32)
  (if (result i32) (local.get 0)
    (then (i32.const 0))
    (else
      (if (result i32) (local.get 1) (then (call $log (i32.const 1))) (else (i32.const 0))))))
;; expect: code 24 -> 20 bytes
;;   (func $f (param i32 i32) (result i32)
;;     i32.const 0
;;     local.get 0
;;     br_if 0
;;     local.get 1
;;     i32.eqz
;;     br_if 0
;;     drop
;;     i32.const 1
;;     call $log)

;; An exit above another value stays as it is.
;; run: f(1) = 0, f(0) = 5
;; lacks: br_if
(func $f (export "f") (param i32) (result i32)
  (i32.const 5)
  (if (local.get 0) (then (return (i32.const 0)))))
;; expect: code 14 -> 14 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 5
;;     local.get 0
;;     if
;;       i32.const 0
;;       return
;;     end)

;; So does an `if` whose result more code uses.
;; run: f(1) = 1, f(0) = 0
;; lacks: br_if
(func $f (export "f") (param i32) (result i32)
  (i32.eqz (if (result i32) (local.get 0) (then (i32.const 0)) (else (call $log (i32.const 1))))))
;; expect: code 17 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 0
;;     else
;;       i32.const 1
;;       call $log
;;     end
;;     i32.eqz)

;; And an exit in an arm that starts with parameters.
;; run: f(1) = 0, f(0) = 1
;; lacks: br_if
(func $f (export "f") (param i32) (result i32)
  (i32.const 5)
  (block (param i32) (call $note) (if (local.get 0) (then (return (i32.const 0)))))
  (i32.const 1))
;; expect: code 21 -> 21 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 5
;;     block (type 1) (param i32)
;;       call $note
;;       local.get 0
;;       if
;;         i32.const 0
;;         return
;;       end
;;     end
;;     i32.const 1)
