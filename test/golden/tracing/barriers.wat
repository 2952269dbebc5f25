;; Removing write barriers, and guarding the rest.
;; shared
;; include: runtime.inc
;; passes: trust-runtime lift-frames remove-barriers
;; show: nothing

;; A null child needs no barrier.
;; run: f(0)
;; removed: barrier 1
(func $f (export "f") (param $parent i32)
  (call $~lib/rt/itcms/__link (local.get $parent) (i32.const 0) (i32.const 0)))

;; Nor does a parent that only the shadow stack has seen, across a collection.
;; run: f()
;; removed: barrier 1
(func $f (export "f") (local $parent i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $parent (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
  (call $~lib/rt/itcms/__link (local.get $parent) (call $box (i32.const 1)) (i32.const 0))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))

;; Nor one that escaped after the last GC point.
;; run: f(0)
;; removed: barrier 1
(func $f (export "f") (param $child i32) (local $parent i32)
  (global.set $kept (local.tee $parent (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
  (call $~lib/rt/itcms/__link (local.get $parent) (local.get $child) (i32.const 0)))

;; A GC point after the escape may blacken the parent, also in the loop's next round.
;; run: f(2)
;; removed: barrier 0
;; kept: the object escapes
(func $f (export "f") (param $n i32) (local $parent i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $parent (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
  (loop $again
    (call $~lib/rt/itcms/__link (local.get $parent) (call $box (i32.const 1)) (i32.const 0))
    (global.set $kept (local.get $parent))
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))

;; A call may let its argument escape and then collect.
;; run: f(0)
;; removed: barrier 0
(func $publish (param i32) (global.set $kept (local.get 0)) (call $collect))
(func $f (export "f") (param $child i32) (local $parent i32)
  (call $publish (local.tee $parent (call $~lib/rt/itcms/__new (i32.const 8) (i32.const 3))))
  (call $~lib/rt/itcms/__link (local.get $parent) (local.get $child) (i32.const 0)))

;; Any other barrier is called only while the collector marks, or for a static parent.
;; passes: trust-runtime inline-barriers
;; run: f(2000, 0), f(16, 0)
;; show: f
(func $f (export "f") (param $parent i32) (param $child i32)
  (call $~lib/rt/itcms/__link (local.get $parent) (local.get $child) (i32.const 0)))
;; expect: code 259 -> 106 bytes
;;   (func $f (param i32 i32)
;;     local.get 0
;;     global.get $~barrier_limit
;;     i32.ge_u
;;     br_if 0
;;     local.get 0
;;     local.get 1
;;     i32.const 0
;;     call $~lib/rt/itcms/__link)

;; The guard follows the collector's state. The child here is dead, so a barrier that acts traps.
;; passes: trust-runtime inline-barriers
;; run: f(1, 2000) traps, f(1, 16) traps, f(0, 2000), f(0, 16) traps
(func $~lib/rt/itcms/enter (param $state i32) (global.set $~lib/rt/itcms/state (local.get $state)))
(func $f (export "f") (param $state i32) (param $parent i32)
  (call $~lib/rt/itcms/enter (local.get $state))
  (i32.store (i32.const 8) (i32.const -1))
  (call $~lib/rt/itcms/__link (local.get $parent) (i32.const 8) (i32.const 0)))
