;; Lifting frames and laying them out again.
;; shared
;; include: runtime.inc
;; passes: trust-runtime lift-frames trim-roots lay-out-frames remove-dead-code
;; show: f

;; A function that cannot collect loses its frame, even though it may abort.
;; run: f(0) = 0, f(8) throws
;; removed: root 1
;; lacks: __stack_pointer
(func $f (export "f") (param $p i32) (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (global.get $kept))
  (if (local.get $p)
    (then (call $abort (i32.const 0) (i32.const 0) (i32.const 3) (i32.const 3)) (unreachable)))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (local.get $p))
;; expect: code 301 -> 90 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     if
;;       i32.const 0
;;       i32.const 0
;;       i32.const 3
;;       i32.const 3
;;       call $abort
;;       unreachable
;;     end
;;     local.get 0)

;; An abort that may return is a GC point.
;; run: f() throws
;; has: __stack_pointer
(func $f (export "f")
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (call $box (i32.const 5)))
  (call $abort (i32.const 0) (i32.const 0) (i32.const 3) (i32.const 3))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 295 -> 348 bytes
;;   (func $f
;;     (local i32 i32)
;;     global.get $~host_top
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 5
;;     call $box
;;     local.set 0
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 1
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 1
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 1
;;       local.get 0
;;       i32.store
;;       i32.const 0
;;       i32.const 0
;;       i32.const 3
;;       i32.const 3
;;       call $~abort_and_return
;;       local.get 1
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; An object stays rooted after its last use, for the raw pointer into it.
;; run: f() = 5
(func $f (export "f") (result i32) (local $object i32) (local $inside i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $object (call $box (i32.const 5))))
  (local.set $inside (i32.xor (local.get $object) (i32.const 1)))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.load (i32.xor (local.get $inside) (i32.const 1))))
;; expect: code 306 -> 314 bytes
;;   (func $f (result i32)
;;     (local i32 i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 5
;;     call $box
;;     local.set 0
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 1
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 1
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 1
;;       local.get 0
;;       i32.store
;;       call $collect
;;       local.get 0
;;       i32.const 1
;;       i32.xor
;;       i32.const 1
;;       i32.xor
;;       i32.load
;;       local.get 1
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; Two slots with one value become one, which is stored once; a slot that is not yet used is zeroed.
;; run: f() = 12
;; removed: root 2
(func $f (export "f") (result i32) (local $a i32) (local $b i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 12)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 12))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.get $a))
  (i32.store offset=8 (global.get $~lib/memory/__stack_pointer) (local.tee $b (call $box (i32.const 7))))
  (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.get $a))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 12)))
  (i32.add (i32.load (local.get $a)) (i32.load (local.get $b))))
;; expect: code 327 -> 332 bytes
;;   (func $f (result i32)
;;     (local i32 i32 i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 5
;;     call $box
;;     local.set 0
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 8
;;     i32.sub
;;     local.tee 1
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 1
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 1
;;       i32.const 0
;;       i32.store offset=4
;;       local.get 1
;;       local.get 0
;;       i32.store
;;       local.get 1
;;       i32.const 7
;;       call $box
;;       local.tee 2
;;       i32.store offset=4
;;       call $collect
;;       local.get 0
;;       i32.load
;;       local.get 2
;;       i32.load
;;       i32.add
;;       local.get 1
;;       i32.const 8
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; Only the path that collects has a frame.
;; run: f(0) = 5, f(1) = 5
(func $f (export "f") (param $p i32) (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (if (local.get $p) (then (call $collect)))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.load (local.get $a)))
;; expect: code 301 -> 313 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 5
;;     call $box
;;     local.set 1
;;     local.get 0
;;     if
;;       global.get $~lib/memory/__stack_pointer
;;       i32.const 4
;;       i32.sub
;;       local.tee 0
;;       i32.const 1024
;;       i32.ge_s
;;       if
;;         local.get 0
;;         global.set $~lib/memory/__stack_pointer
;;         local.get 0
;;         local.get 1
;;         i32.store
;;         call $collect
;;         local.get 0
;;         i32.const 4
;;         i32.add
;;         global.set $~lib/memory/__stack_pointer
;;       else
;;         call $~stack_overflow
;;         unreachable
;;       end
;;     end
;;     local.get 1
;;     i32.load)

;; A parameter that every caller holds needs no slot.
;; run: run() = 5
;; lacks: __stack_pointer
(func $f (param $a i32) (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.get $a))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.load (local.get $a)))
(func (export "run") (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (call $f (local.get $a))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 335 -> 315 bytes
;;   (func $f (param i32) (result i32)
;;     call $collect
;;     local.get 0
;;     i32.load)

;; It does if one caller holds nothing, here through a table and another parameter.
;; run: run() = 5
;; has: __stack_pointer
(table funcref (elem $forward))
(func $f (param $a i32) (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.get $a))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.load (local.get $a)))
(func $forward (param $a i32) (result i32) (call $f (local.get $a)))
(func (export "run") (result i32)
  (call_indirect (param i32) (result i32) (call $box (i32.const 5)) (i32.const 0)))
;; expect: code 309 -> 321 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 1
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 1
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 1
;;       local.get 0
;;       i32.store
;;       call $collect
;;       local.get 0
;;       i32.load
;;       local.get 1
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; A value that only a slot carries around a loop stays in that slot, and needs no local.
;; run: f(3) = 0
;; kept: collect may collect garbage
(func $f (export "f") (param $n i32) (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (loop $again
    (i32.store (global.get $~lib/memory/__stack_pointer) (call $box (local.get $n)))
    (call $collect)
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (local.get $n))
;; expect: code 303 -> 322 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 1
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 1
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 1
;;       i32.const 0
;;       i32.store
;;       loop
;;         local.get 1
;;         local.get 0
;;         call $box
;;         i32.store
;;         call $collect
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.tee 0
;;         br_if 0
;;       end
;;       call $collect
;;       local.get 1
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 0
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; An older value stays alive while the loop overwrites the slot that it came from.
;; run: f(3) = 1
(func $f (export "f") (param $n i32) (result i32) (local $current i32) (local $best i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 8))
  (loop $again
    (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.tee $best (local.get $current)))
    (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $current (call $box (local.get $n))))
    (call $collect)
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (i32.sub (i32.load (local.get $best)) (i32.load (local.get $current))))
;; expect: code 323 -> 342 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32 i32 i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 8
;;     i32.sub
;;     local.tee 2
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 2
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 2
;;       i64.const 0
;;       i64.store
;;       loop
;;         local.get 1
;;         local.set 3
;;         local.get 2
;;         local.get 3
;;         i32.store
;;         local.get 2
;;         local.get 0
;;         call $box
;;         local.tee 1
;;         i32.store offset=4
;;         call $collect
;;         local.get 0
;;         i32.const 1
;;         i32.sub
;;         local.tee 0
;;         br_if 0
;;       end
;;       local.get 3
;;       i32.load
;;       local.get 1
;;       i32.load
;;       i32.sub
;;       local.get 2
;;       i32.const 8
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)

;; An abort's message is kept alive, in case the host allocates before reading it.
;; run: f(0) throws
;; has: call $~abort_with_message
(func $f (export "f") (param $message i32)
  (call $abort (local.get $message) (i32.const 0) (i32.const 3) (i32.const 3))
  (unreachable))
;; expect: code 262 -> 159 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.const 0
;;     i32.const 3
;;     i32.const 3
;;     call $~abort_with_message
;;     unreachable)

;; A recursion that fitted still fits, though a callee with a bigger frame was inlined into it.
;; passes: trust-runtime lift-frames trim-roots inline lay-out-frames
;; run: f(8) = 60, f(40) throws
;; show: nothing
(func $leaf (result i32) (local $a i32) (local $b i32) (local $c i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 12)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 12))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 1))))
  (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.tee $b (call $box (i32.const 1))))
  (i32.store offset=8 (global.get $~lib/memory/__stack_pointer) (local.tee $c (call $box (i32.const 1))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 12)))
  (i32.add (i32.load (local.get $a)) (i32.add (i32.load (local.get $b)) (i32.load (local.get $c)))))
(func $f (export "f") (param $n i32) (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (local.get $n))))
  (call $leaf)
  (if (result i32) (local.get $n)
    (then (call $f (i32.sub (local.get $n) (i32.const 1))))
    (else (i32.const -3)))
  (i32.add (i32.add) (i32.load (local.get $a)))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))

;; When size matters, helpers push the roots.
;; level: Oz
;; run: f() = 5
;; lacks: i32.store
(func $f (export "f") (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (i32.load (local.get $a)))
;; expect: code 296 -> 313 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     i32.const 5
;;     call $box
;;     local.tee 0
;;     call $~push_1
;;     call $collect
;;     i32.const 4
;;     call $~pop_frame
;;     local.get 0
;;     i32.load)

;; A program that looks at the stack pointer keeps its frames.
;; run: f() = 1068
;; removed: root 0
;; show: nothing
(func $f (export "f") (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (global.get $kept))
  (global.get $~lib/memory/__stack_pointer)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))

;; So does one in which the runtime's state has spread to other functions.
;; run: f() = 0
;; removed: root 0
;; show: nothing
(func $f (export "f") (result i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (global.get $kept))
  (global.get $~lib/rt/itcms/state)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))

;; A slot that holds nothing or a copy of another root needs no store.
;; run: f(0) = 5, f(1) = 5
;; removed: root 1
;; show: nothing
(func $f (export "f") (param $p i32) (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (i64.store (global.get $~lib/memory/__stack_pointer) (i64.const 0))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (if (local.get $p)
    (then (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.get $a))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (i32.load (local.get $a)))

;; It does need one if the copy is from an earlier round of a loop.
;; run: f(2) = 3
;; removed: root 0
;; show: nothing
(func $f (export "f") (param $n i32) (result i32) (local $new i32) (local $old i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 8))
  (loop $again
    (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $new (call $box (local.get $n))))
    (call $collect)
    (if (local.tee $n (i32.sub (local.get $n) (i32.const 1)))
      (then (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.tee $old (local.get $new))) (br $again))))
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (i32.add (i32.load (local.get $old)) (i32.load (local.get $new))))

;; A value that is an object only on some paths is not stored before it is known to be one.
;; run: f(0) = 5, f(1) = 5
;; show: nothing
(func $f (export "f") (param $isObject i32) (result i32) (local $a i32) (local $payload i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 8))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (global.set $kept (call $box (i32.const 6)))
  (local.set $payload
    (if (result i32) (local.get $isObject) (then (global.get $kept)) (else (i32.const -8))))
  (if (local.get $isObject)
    (then (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.get $payload)) (call $collect) (i32.store offset=4 (global.get $~lib/memory/__stack_pointer) (local.get $a))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 8)))
  (i32.load (local.get $a)))

;; What an inlined function held is let go before a loop that allocates.
;; passes: trust-runtime lift-frames trim-roots inline lay-out-frames
;; run: f(2) = -1
;; show: nothing
(func $hold (result i32) (local $a i32)
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (local.tee $a (call $box (i32.const 5))))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (local.get $a))
(func $f (export "f") (param $n i32) (result i32) (local $dropped i32)
  (local.set $dropped (call $hold))
  (loop $again
    (call $collect)
    (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (i32.load (local.get $dropped)))

;; A static object keeps its root, since it may hold the only pointer to a heap object.
;; run: f()
;; has: i32.const 512
(func $f (export "f")
  (global.set $~lib/memory/__stack_pointer
    (i32.sub (global.get $~lib/memory/__stack_pointer) (i32.const 4)))
  (call $~stack_check)
  (memory.fill (global.get $~lib/memory/__stack_pointer) (i32.const 0) (i32.const 4))
  (i32.store (global.get $~lib/memory/__stack_pointer) (i32.const 512))
  (call $collect)
  (global.set $~lib/memory/__stack_pointer
    (i32.add (global.get $~lib/memory/__stack_pointer) (i32.const 4))))
;; expect: code 286 -> 298 bytes
;;   (func $f
;;     (local i32)
;;     i32.const 1072
;;     global.set $~lib/memory/__stack_pointer
;;     global.get $~lib/memory/__stack_pointer
;;     i32.const 4
;;     i32.sub
;;     local.tee 0
;;     i32.const 1024
;;     i32.ge_s
;;     if
;;       local.get 0
;;       global.set $~lib/memory/__stack_pointer
;;       local.get 0
;;       i32.const 512
;;       i32.store
;;       call $collect
;;       local.get 0
;;       i32.const 4
;;       i32.add
;;       global.set $~lib/memory/__stack_pointer
;;       return
;;     end
;;     call $~stack_overflow
;;     unreachable)
