;; shared
;; passes: remove-redundant-params thread-jumps remove-redundant-params merge-blocks remove-dead-code
(import "host" "log" (func $log (param i32)))

;; The operands of `&&` branch straight to where they lead.
;; run: f(0, 1), f(1, 0), f(1, 1)
;; calls: log(1)
(func $f (export "f") (param $a i32) (param $b i32)
  (if (if (result i32) (local.get $a) (then (local.get $b)) (else (i32.const 0)))
    (then (call $log (i32.const 1)))))
;; expect: code 21 -> 18 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     if
;;       local.get 1
;;       if
;;         i32.const 1
;;         call $log
;;       end
;;     end)

;; So do those of `!(a || (b || c))`, where `a` passes itself on.
;; run: f(2, 0, 0), f(0, 1, 0), f(0, 0, 1), f(0, 0, 0)
;; calls: log(1)
(func $f (export "f") (param $a i32) (param $b i32) (param $c i32)
  (if (i32.eqz
        (if (result i32) (local.get $a)
          (then (local.get $a))
          (else (if (result i32) (local.get $b) (then (i32.const 1)) (else (local.get $c))))))
    (then (call $log (i32.const 1)))))
;; expect: code 30 -> 30 bytes
;;   (func $f (param i32 i32 i32)
;;     local.get 0
;;     if
;;     else
;;       block
;;         local.get 1
;;         i32.eqz
;;         br_if 0
;;         i32.const 1
;;         local.set 2
;;       end
;;       local.get 2
;;       br_if 1
;;       i32.const 1
;;       call $log
;;     end)

;; The edge takes a copy of the block's other work, and later code sees the value from either.
;; run: f(0, 5) = -1, f(1, 5) = 6, f(1, -3) = -3
;; calls: log(-1), log(5), log(-3)
(func $f (export "f") (param $c i32) (param $x i32) (result i32) (local $found i32)
  (local.set $found (if (result i32) (local.get $c) (then (local.get $x)) (else (i32.const -1))))
  (call $log (local.get $found))
  (if (i32.lt_s (local.get $found) (i32.const 0)) (then (return (local.get $found))))
  (i32.add (local.get $found) (i32.const 1)))
;; expect: code 38 -> 33 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     i32.eqz
;;     if
;;       i32.const -1
;;       call $log
;;       i32.const -1
;;       return
;;     end
;;     local.get 1
;;     call $log
;;     local.get 1
;;     local.get 1
;;     i32.const 0
;;     i32.lt_s
;;     br_if 0
;;     i32.const 1
;;     i32.add)

;; A constant picks its case of a table.
;; run: f(1, 0) = 20, f(0, 0) = 10, f(0, 9) = 20
(func $f (export "f") (param $c i32) (param $x i32) (result i32)
  (block $other
    (block $zero
      (br_table $zero $other
        (if (result i32) (local.get $c) (then (i32.const 7)) (else (local.get $x)))))
    (return (i32.const 10)))
  (i32.const 20))
;; expect: code 29 -> 24 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     i32.eqz
;;     if
;;       block
;;         local.get 1
;;         br_table 0 1
;;       end
;;       i32.const 10
;;       return
;;     end
;;     i32.const 20)

;; No edge is sent into the middle of a loop.
;; run: f(3)
;; calls: log(3), log(2), log(1)
(func $f (export "f") (param $n i32) (local $skip i32)
  (local.set $skip (i32.const 1))
  (loop $next
    (if (i32.eqz (local.get $skip)) (then (local.set $n (i32.sub (local.get $n) (i32.const 1)))))
    (call $log (local.get $n))
    (local.set $skip (i32.const 0))
    (br_if $next (i32.gt_s (local.get $n) (i32.const 1)))))
;; expect: code 41 -> 41 bytes
;;   (func $f (param i32)
;;     (local i32)
;;     i32.const 1
;;     local.set 1
;;     loop
;;       local.get 1
;;       i32.eqz
;;       if
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.set 0
;;       end
;;       local.get 0
;;       call $log
;;       i32.const 0
;;       local.set 1
;;       local.get 0
;;       i32.const 1
;;       i32.gt_s
;;       br_if 0
;;     end)
