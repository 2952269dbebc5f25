;; shared
(import "env" "abort" (func $abort (param i32 i32 i32)))

;; Checks that fail alike share a block, and one with another message keeps its own.
;; passes: merge-failures
;; run: f(1) throws, f(2) throws, f(3) throws, f(4)
;; calls: abort(1000, 2000, 3), abort(1000, 2000, 4), abort(1000, 2000, 3)
(func $f (export "f") (param $x i32)
  (if (i32.eq (local.get $x) (i32.const 1))
    (then (call $abort (i32.const 1000) (i32.const 2000) (i32.const 3)) (unreachable)))
  (if (i32.eq (local.get $x) (i32.const 2))
    (then (call $abort (i32.const 1000) (i32.const 2000) (i32.const 4)) (unreachable)))
  (if (i32.eq (local.get $x) (i32.const 3))
    (then (call $abort (i32.const 1000) (i32.const 2000) (i32.const 3)) (unreachable))))
;; expect: code 61 -> 49 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 1
;;     i32.ne
;;     if
;;       local.get 0
;;       i32.const 2
;;       i32.eq
;;       if
;;         i32.const 1000
;;         i32.const 2000
;;         i32.const 4
;;         call $abort
;;         unreachable
;;       end
;;       local.get 0
;;       i32.const 3
;;       i32.ne
;;       br_if 1
;;     end
;;     i32.const 1000
;;     i32.const 2000
;;     i32.const 3
;;     call $abort
;;     unreachable)

;; A failure that three functions share becomes a function, and a lone one stays.
;; passes: outline-failures
;; run: a() throws, c() throws, lone() throws
;; calls: abort(1000, 2000, 300), abort(1000, 2000, 300), abort(1000, 2000, 400)
(func $a (export "a") (call $abort (i32.const 1000) (i32.const 2000) (i32.const 300)) (unreachable))
(func $b (export "b") (call $abort (i32.const 1000) (i32.const 2000) (i32.const 300)) (unreachable))
(func $c (export "c") (call $abort (i32.const 1000) (i32.const 2000) (i32.const 300)) (unreachable))
(func $lone (export "lone")
  (call $abort (i32.const 1000) (i32.const 2000) (i32.const 400)) (unreachable))
;; expect: code 61 -> 48 bytes
;;   (func $a
;;     call $~fail5
;;     unreachable)
;;   (func $b
;;     call $~fail5
;;     unreachable)
;;   (func $c
;;     call $~fail5
;;     unreachable)
;;   (func $lone
;;     i32.const 1000
;;     i32.const 2000
;;     i32.const 400
;;     call $abort
;;     unreachable)
;;   (func $~fail5
;;     i32.const 1000
;;     i32.const 2000
;;     i32.const 300
;;     call $abort)

;; The report says why a check has stayed in a loop.
;; passes: remove-redundant-params explain-checks
;; run: f(3, 2) throws
;; kept: no loop condition or earlier test shows that the index is in range
;; show: nothing
(func $f (export "f") (param $n i32) (param $length i32) (local $i i32)
  (loop $next
    (if (i32.ge_u (local.get $i) (local.get $length))
      (then (call $abort (i32.const 1) (i32.const 2) (i32.const 3)) (unreachable)))
    (br_if $next (i32.lt_s (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
