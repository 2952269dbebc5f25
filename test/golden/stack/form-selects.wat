;; Branches around short expressions go.
;; shared
;; passes: form-selects
;; level: Oz
(import "host" "log" (func $log (param i32) (result i32)))
(import "host" "note" (func $note (param i32)))
(import "host" "throw" (func $throw))
(memory (export "memory") 1)
(global $g (export "g") (mut i32) (i32.const 0))

;; Two cheap arms become a select, swapped if the condition is negated.
;; run: f(0) = 10, f(5) = 6
;; has: select
;; lacks: i32.eqz
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (i32.eqz (local.get 0))
    (then (i32.const 10))
    (else (i32.add (local.get 0) (i32.const 1)))))
;; expect: code 18 -> 14 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.add
;;     i32.const 10
;;     local.get 0
;;     select)

;; An arm that may trap stays guarded.
;; run: f(0) = 0, f(2) = 4
;; lacks: select
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (local.get 0) (then (i32.div_u (i32.const 8) (local.get 0))) (else (i32.const 0))))
;; expect: code 17 -> 17 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if (result i32)
;;       i32.const 8
;;       local.get 0
;;       i32.div_u
;;     else
;;       i32.const 0
;;     end)

;; An arm does not move before a condition that writes its local.
;; run: f(0) = 1
;; lacks: select
(func $f (export "f") (param i32) (result i32)
  (if (result i32) (local.tee 0 (call $log (i32.const 0))) (then (local.get 0)) (else (i32.const 9))))
;; expect: code 18 -> 18 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 0
;;     call $log
;;     local.tee 0
;;     if (result i32)
;;       local.get 0
;;     else
;;       i32.const 9
;;     end)

;; An arm does not move before a call that may write its global.
;; run: f() = 3
;; lacks: select
(func $bump (result i32) (global.set $g (i32.const 3)) (i32.const 1))
(func $f (export "f") (result i32)
  (if (result i32) (call $bump) (then (global.get $g)) (else (i32.const 9))))
;; expect: code 23 -> 23 bytes
;;   (func $bump (result i32)
;;     i32.const 3
;;     global.set $g
;;     i32.const 1)
;;   (func $f (result i32)
;;     call $bump
;;     if (result i32)
;;       global.get $g
;;     else
;;       i32.const 9
;;     end)

;; Short-circuit tests of booleans become `and` and `or`.
;; run: f(1, 2) = 2, f(2, 1) = 1, f(0, 2) = 1
;; lacks: if
(func $f (export "f") (param i32 i32) (result i32)
  (if (result i32) (i32.lt_u (local.get 0) (local.get 1))
    (then (i32.eq (local.get 0) (i32.const 1))) (else (i32.const 0)))
  (if (result i32) (i32.eqz (local.get 0))
    (then (i32.const 1)) (else (i32.ne (local.get 1) (i32.const 0))))
  (i32.add))
;; expect: code 35 -> 25 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.lt_u
;;     local.get 0
;;     i32.const 1
;;     i32.eq
;;     i32.and
;;     local.get 0
;;     i32.eqz
;;     local.get 1
;;     i32.const 0
;;     i32.ne
;;     i32.or
;;     i32.add)

;; Other values than 0 and 1 do not combine with `and`.
;; run: f(2, 1)
;; calls: note(1)
;; lacks: i32.and
(func $f (export "f") (param i32 i32)
  (if (local.get 0) (then (if (local.get 1) (then (call $note (i32.const 1)))))))
;; expect: code 18 -> 18 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       if
;;         i32.const 1
;;         call $note
;;       end
;;     end)

;; Nested tests join, and so do two branches to one label.
;; run: f(0, 0), f(0, 1), f(1, 0), f(1, 1)
;; has: i32.and
;; has: i32.or
(func $f (export "f") (param i32 i32)
  (if (i32.eqz (local.get 0)) (then (if (i32.eqz (local.get 1)) (then (call $note (i32.const 1))))))
  (br_if 0 (local.get 0))
  (br_if 0 (local.get 1))
  (call $note (i32.const 2)))
;; expect: code 32 -> 29 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     i32.eqz
;;     local.get 1
;;     i32.eqz
;;     i32.and
;;     if
;;       i32.const 1
;;       call $note
;;     end
;;     local.get 0
;;     local.get 1
;;     i32.or
;;     br_if 0
;;     i32.const 2
;;     call $note)

;; Arms that cannot be a select swap to lose an eqz.
;; run: f(0), f(1)
;; calls: note(1), note(2)
;; lacks: i32.eqz
(func $f (export "f") (param i32)
  (if (i32.eqz (local.get 0)) (then (call $note (i32.const 1))) (else (call $note (i32.const 2)))))
;; expect: code 19 -> 18 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     if
;;       i32.const 2
;;       call $note
;;     else
;;       i32.const 1
;;       call $note
;;     end)
