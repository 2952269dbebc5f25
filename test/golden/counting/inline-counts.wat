;; The fast paths of the calls that remain.
;; shared
;; include: runtime.inc
;; show: f
;; passes: trust-runtime inline-counts

;; The object still dies at its last release, and null is not touched.
;; run: f() = 7, f() = 0
;; removed: retain 0, release 0
;; lacks: __release
(func $f (export "f") (result i32) (local $a i32)
  (local.set $a (call $~lib/rt/pure/__retain (global.get $seven)))
  (call $~lib/rt/pure/__release (global.get $seven))
  (global.set $seven (i32.const 0))
  (i32.load (local.get $a))
  (call $~lib/rt/pure/__release (local.get $a)))
;; expect: code 217 -> 373 bytes
;;   (func $f (result i32)
;;     (local i32 i32 i32)
;;     global.get $seven
;;     local.tee 0
;;     i32.const 100
;;     i32.gt_u
;;     if
;;       local.get 0
;;       i32.const 20
;;       i32.sub
;;       local.tee 1
;;       i32.load offset=4
;;       i32.const 1
;;       i32.add
;;       local.tee 2
;;       i32.const 268435455
;;       i32.and
;;       if
;;         local.get 1
;;         local.get 2
;;         i32.store offset=4
;;       else
;;         local.get 0
;;         call $~lib/rt/pure/__retain
;;         drop
;;       end
;;     end
;;     global.get $seven
;;     local.tee 1
;;     i32.const 100
;;     i32.gt_u
;;     if
;;       local.get 1
;;       i32.const 20
;;       i32.sub
;;       local.tee 1
;;       i32.load offset=4
;;       local.tee 2
;;       i32.const 1
;;       i32.gt_u
;;       if
;;         local.get 1
;;         local.get 2
;;         i32.const 1
;;         i32.sub
;;         i32.store offset=4
;;       else
;;         local.get 1
;;         call $~lib/rt/pure/decrement
;;       end
;;     end
;;     i32.const 0
;;     global.set $seven
;;     local.get 0
;;     i32.load
;;     local.get 0
;;     i32.const 100
;;     i32.gt_u
;;     if
;;       local.get 0
;;       i32.const 20
;;       i32.sub
;;       local.tee 0
;;       i32.load offset=4
;;       local.tee 1
;;       i32.const 1
;;       i32.gt_u
;;       if
;;         local.get 0
;;         local.get 1
;;         i32.const 1
;;         i32.sub
;;         i32.store offset=4
;;       else
;;         local.get 0
;;         call $~lib/rt/pure/decrement
;;       end
;;     end)

;; Size comes first under -Os.
;; run: f()
;; removed: retain 0, release 0
;; level: Os
;; lacks: i32.store
(func $f (export "f") (drop (call $~lib/rt/pure/__retain (global.get $seven))))
;; expect: code 197 -> 195 bytes
;;   (func $f
;;     global.get $seven
;;     call $~lib/rt/pure/__retain
;;     drop)
