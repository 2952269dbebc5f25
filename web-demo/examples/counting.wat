;; Before 0.18, AssemblyScript retained and released
;; nearly every reference. Pairs that cannot free
;; anything are removed.
(module
  (memory 1)
  (global $heapBase i32 (i32.const 64))
  (global $box (mut i32) (i32.const 0))

  (func $valueOf (param $object i32) (result i32)
    (local.set $object
      (call $~lib/rt/pure/__retain (local.get $object)))
    (i32.load (local.get $object))
    (call $~lib/rt/pure/__release (local.get $object)))

  (func $run (export "run") (param $n i32) (result i32)
    (local $item i32) (local $total i32)
    (loop $next
      (local.set $item
        (call $~lib/rt/pure/__retain (global.get $box)))
      (local.set $total
        (i32.add
          (i32.rotl (local.get $total) (i32.const 1))
          (call $valueOf (local.get $item))))
      (call $~lib/rt/pure/__release (local.get $item))
      (local.set $n (i32.sub (local.get $n) (i32.const 1)))
      (br_if $next (i32.gt_s (local.get $n) (i32.const 0))))
    (local.get $total))

  (func (export "put") (param $object i32)
    (call $~lib/rt/pure/__retain (local.get $object))
    (call $~lib/rt/pure/__release (global.get $box))
    (global.set $box))

  (func $start
    (i32.store (i32.const 128) (i32.const 12345))
    (global.set $box
      (call $~lib/rt/pure/__retain (i32.const 128))))
  (start $start)

  ;; The runtime, cut down to its counts.
  (func $~lib/rt/pure/__retain (param $p i32) (result i32)
    (if (i32.gt_u (local.get $p) (global.get $heapBase))
      (then
        (call $~lib/rt/pure/increment
          (i32.sub (local.get $p) (i32.const 20)))))
    (local.get $p))

  (func $~lib/rt/pure/__release (param $p i32)
    (if (i32.gt_u (local.get $p) (global.get $heapBase))
      (then
        (call $~lib/rt/pure/decrement
          (i32.sub (local.get $p) (i32.const 20))))))

  (func $~lib/rt/pure/increment (param $header i32)
    (i32.store offset=4 (local.get $header)
      (i32.add
        (i32.load offset=4 (local.get $header))
        (i32.const 1))))

  (func $~lib/rt/pure/decrement (param $header i32)
    (i32.store offset=4 (local.get $header)
      (i32.sub
        (i32.load offset=4 (local.get $header))
        (i32.const 1)))))
