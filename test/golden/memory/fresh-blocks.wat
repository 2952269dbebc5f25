;; shared
;; include: ../tracing/runtime.inc
;; passes: trust-runtime propagate-ranges merge-blocks forward-loads remove-dead-stores
;; show: f

;; A new block is not null, and no older pointer reaches it, so its zeroing goes too.
;; run: f(8) = 0
;; lacks: i32.const 0
(func $f (export "f") (param $p i32) (result i32) (local $new i32) (local $x i32)
  (local.set $x (i32.load (local.get $p)))
  (local.set $new (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
  (if (i32.eqz (local.get $new)) (then (unreachable)))
  (i32.store (local.get $new) (i32.const 0))
  (i32.store offset=4 (local.get $new) (i32.const 1))
  (i32.store (local.get $new) (i32.const 2))
  (i32.add (local.get $x) (i32.load (local.get $p))))
;; expect: code 304 -> 228 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     i32.load
;;     local.tee 0
;;     i32.const 8
;;     i32.const 3
;;     call $~lib/rt/itcms/__new
;;     local.tee 1
;;     i32.const 1
;;     i32.store offset=4
;;     local.get 1
;;     i32.const 2
;;     i32.store
;;     local.get 0
;;     i32.add)

;; A pointer that was obtained later may be the block itself.
;; run: f() = 2
(func $f (export "f") (result i32) (local $new i32) (local $same i32)
  (global.set $kept (local.tee $new (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
  (local.set $same (i32.rotl (i32.rotr (local.get $new) (global.get $kept)) (global.get $kept)))
  (i32.store (local.get $new) (i32.const 1))
  (i32.store (local.get $same) (i32.const 2))
  (i32.load (local.get $new)))
;; expect: code 292 -> 233 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 8
;;     i32.const 3
;;     call $~lib/rt/itcms/__new
;;     local.tee 0
;;     global.set $kept
;;     local.get 0
;;     local.get 0
;;     i32.rotr
;;     local.get 0
;;     i32.rotl
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     i32.const 2
;;     i32.store
;;     local.get 0
;;     i32.load)

;; A store past the end of the block may hit anything.
;; run: f(1120) = 2
(func $f (export "f") (param $p i32) (result i32) (local $new i32)
  (local.set $new (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3)))
  (i32.store (local.get $p) (i32.const 1))
  (i32.store offset=32 (local.get $new) (i32.const 2))
  (i32.load (local.get $p)))
;; expect: code 280 -> 219 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 8
;;     i32.const 3
;;     call $~lib/rt/itcms/__new
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     i32.const 2
;;     i32.store offset=32
;;     local.get 0
;;     i32.load)
