;; shared
;; passes: forward-loads
(import "host" "log" (func $log (param i32)))
(memory (export "memory") 1)

;; A load takes the value of the store before it, past a store to other bytes from the same base.
;; run: f(8, 5) = 5, f(65536, 5) traps
;; lacks: i32.load
(func $f (export "f") (param $p i32) (param $x i32) (result i32)
  (i32.store (local.get $p) (local.get $x))
  (i32.store offset=4 (local.get $p) (i32.const 9))
  (i32.load (local.get $p)))
;; expect: code 23 -> 20 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.store
;;     local.get 0
;;     i32.const 9
;;     i32.store offset=4
;;     local.get 1)

;; A store that shares one byte is in the way.
;; run: f(8) = 16777221
(func $f (export "f") (param $p i32) (result i32)
  (i32.store (local.get $p) (i32.const 5))
  (i32.store8 (i32.add (local.get $p) (i32.const 3)) (i32.const 1))
  (i32.load (local.get $p)))
;; expect: code 26 -> 26 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     local.get 0
;;     i32.const 3
;;     i32.add
;;     i32.const 1
;;     i32.store8
;;     local.get 0
;;     i32.load)

;; So is a store through another pointer, whatever its type.
;; run: f(8, 8) = 0, f(8, 16) = 5
(func $f (export "f") (param $p i32) (param $q i32) (result i32)
  (i32.store (local.get $p) (i32.const 5))
  (f64.store (local.get $q) (f64.const 0))
  (i32.load (local.get $p)))
;; expect: code 30 -> 30 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     local.get 1
;;     f64.const 0
;;     f64.store
;;     local.get 0
;;     i32.load)

;; A store cannot reach a constant address below its own offset, but can reach one above.
;; run: f(0) = 12, f(4) = 6
(func $f (export "f") (param $p i32) (result i32)
  (i32.store (i32.const 96) (i32.const 5))
  (i32.store (i32.const 104) (i32.const 7))
  (i32.store offset=100 (local.get $p) (i32.const 1))
  (i32.add (i32.load (i32.const 96)) (i32.load (i32.const 104))))
;; expect: code 40 -> 36 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 96
;;     i32.const 5
;;     i32.store
;;     i32.const 104
;;     i32.const 7
;;     i32.store
;;     local.get 0
;;     i32.const 1
;;     i32.store offset=100
;;     i32.const 5
;;     i32.const 104
;;     i32.load
;;     i32.add)

;; An addition wraps where an offset traps, so the second load stays.
;; run: f(-4) traps, f(0) = 0
(func $f (export "f") (param $p i32) (result i32)
  (i32.add (i32.load (i32.add (local.get $p) (i32.const 8))) (i32.load offset=8 (local.get $p))))
;; expect: code 18 -> 18 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 8
;;     i32.add
;;     i32.load
;;     local.get 0
;;     i32.load offset=8
;;     i32.add)

;; A narrow load sees only the bytes that were stored, and another type sees the same bits.
;; run: narrow(8, 511) = 255, signed(8, 255) = -1, bits(8, 1) = 1065353216
(func $narrow (export "narrow") (param $p i32) (param $x i32) (result i32)
  (i32.store8 (local.get $p) (local.get $x))
  (i32.load8_u (local.get $p)))
(func $signed (export "signed") (param $p i32) (param $x i32) (result i32)
  (i32.store8 (local.get $p) (local.get $x))
  (i32.load8_s (local.get $p)))
(func $bits (export "bits") (param $p i32) (param $x f32) (result i32)
  (f32.store (local.get $p) (local.get $x))
  (i32.load (local.get $p)))
;; expect: code 46 -> 45 bytes
;;   (func $narrow (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.store8
;;     local.get 1
;;     i32.const 255
;;     i32.and)
;;   (func $signed (param i32 i32) (result i32)
;;     local.get 0
;;     local.get 1
;;     i32.store8
;;     local.get 0
;;     i32.load8_s)
;;   (func $bits (param i32 f32) (result i32)
;;     local.get 0
;;     local.get 1
;;     f32.store
;;     local.get 1
;;     i32.reinterpret_f32)

;; A store of what is already there goes.
;; run: f(8), f(65536) traps
;; lacks: i32.store
(func $f (export "f") (param $p i32)
  (i32.store (local.get $p) (i32.load (local.get $p))))
;; expect: code 14 -> 10 bytes
;;   (func $f (param i32)
;;     local.get 0
;;     i32.load
;;     drop)

;; What one arm overwrites is unknown after the join; the rest is still known.
;; run: f(8, 1) = 9, f(8, 0) = 3
(func $f (export "f") (param $p i32) (param $c i32) (result i32)
  (i32.store (local.get $p) (i32.const 1))
  (i32.store offset=4 (local.get $p) (i32.const 2))
  (if (local.get $c) (then (i32.store (local.get $p) (i32.const 7))))
  (i32.add (i32.load (local.get $p)) (i32.load offset=4 (local.get $p))))
;; expect: code 41 -> 38 bytes
;;   (func $f (param i32 i32) (result i32)
;;     local.get 0
;;     i32.const 1
;;     i32.store
;;     local.get 0
;;     i32.const 2
;;     i32.store offset=4
;;     local.get 1
;;     if
;;       local.get 0
;;       i32.const 7
;;       i32.store
;;     end
;;     local.get 0
;;     i32.load
;;     i32.const 2
;;     i32.add)

;; A loop keeps what it never writes, and reloads what a later part of it writes.
;; run: f(8) = 12
(func $f (export "f") (param $p i32) (result i32) (local $sum i32)
  (i32.store (local.get $p) (i32.const 3))
  (i32.store offset=4 (local.get $p) (i32.const 0))
  (loop $again
    (local.set $sum (i32.add (i32.load (local.get $p)) (i32.load offset=4 (local.get $p))))
    (i32.store offset=4 (local.get $p) (local.get $sum))
    (br_if $again (i32.lt_u (local.get $sum) (i32.const 10))))
  (local.get $sum))
;; expect: code 52 -> 47 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     i32.const 3
;;     i32.store
;;     local.get 0
;;     i32.const 0
;;     i32.store offset=4
;;     loop (result i32)
;;       local.get 0
;;       i32.const 3
;;       local.get 0
;;       i32.load offset=4
;;       i32.add
;;       local.tee 1
;;       i32.store offset=4
;;       local.get 1
;;       i32.const 10
;;       i32.lt_u
;;       br_if 0
;;       local.get 1
;;     end)

;; A call that writes only on its way to a trap is not in the way; one that writes and returns is.
;; run: checked(8, 0) = 5, checked(8, 1) traps, written(8) = 6
;; show: checked written
(func $check (param i32) (if (local.get 0) (then (call $log (i32.const 1)) (unreachable))))
(func $write (i32.store (i32.const 8) (i32.const 6)))
(func $checked (export "checked") (param $p i32) (param $c i32) (result i32)
  (i32.store (local.get $p) (i32.const 5))
  (call $check (local.get $c))
  (i32.load (local.get $p)))
(func $written (export "written") (param $p i32) (result i32)
  (i32.store (local.get $p) (i32.const 5))
  (call $write)
  (i32.load (local.get $p)))
;; expect: code 60 -> 57 bytes
;;   (func $checked (param i32 i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     local.get 1
;;     call $check
;;     i32.const 5)
;;   (func $written (param i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     call $write
;;     local.get 0
;;     i32.load)

;; A global is known past stores and other globals, but not past the host.
;; run: f() = 8
(global $a (export "a") (mut i32) (i32.const 0))
(global $b (mut i32) (i32.const 0))
(func $f (export "f") (result i32)
  (global.set $a (i32.const 4))
  (global.set $b (i32.const 5))
  (i32.store (i32.const 0) (i32.const 6))
  (global.get $a)
  (call $log (i32.const 0))
  (i32.add (global.get $a)))
;; expect: code 28 -> 28 bytes
;;   (func $f (result i32)
;;     i32.const 4
;;     global.set $a
;;     i32.const 5
;;     global.set $b
;;     i32.const 0
;;     i32.const 6
;;     i32.store
;;     i32.const 0
;;     call $log
;;     i32.const 4
;;     global.get $a
;;     i32.add)

;; A bulk write is in the way.
;; run: f(8) = 0
(func $f (export "f") (param $p i32) (result i32)
  (i32.store (local.get $p) (i32.const 5))
  (memory.fill (i32.const 0) (i32.const 0) (i32.const 64))
  (i32.load (local.get $p)))
;; expect: code 26 -> 26 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     i32.const 0
;;     i32.const 0
;;     i32.const 64
;;     memory.fill
;;     local.get 0
;;     i32.load)

;; Another thread may write shared memory at any time.
;; run: f(8) = 5
;; has: i32.load
(module
  (memory 1 1 shared)
  (func $f (export "f") (param $p i32) (result i32)
    (i32.store (local.get $p) (i32.const 5))
    (i32.load (local.get $p))))
;; expect: code 16 -> 16 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 5
;;     i32.store
;;     local.get 0
;;     i32.load)

;; Two imported globals may be one.
;; run: f() = 1
;; has: global.get $a
(module
  (import "host" "a" (global $a (mut i32)))
  (import "host" "b" (global $b (mut i32)))
  (func $f (export "f") (result i32)
    (global.set $a (i32.const 1))
    (global.set $b (i32.const 2))
    (global.get $a)))
;; expect: code 14 -> 14 bytes
;;   (func $f (result i32)
;;     i32.const 1
;;     global.set $a
;;     i32.const 2
;;     global.set $b
;;     global.get $a)

;; A handler sees what the callee wrote before it threw.
;; run: f() = 2
;; show: f
(module
  (memory 1)
  (tag $oops)
  (func $fail (i32.store (i32.const 0) (i32.const 2)) (throw $oops))
  (func $f (export "f") (result i32)
    (i32.store (i32.const 0) (i32.const 1))
    (block $caught (try_table (catch_all $caught) (call $fail)))
    (i32.load (i32.const 0))))
;; expect: code 39 -> 44 bytes
;;   (func $f (result i32)
;;     i32.const 0
;;     i32.const 1
;;     i32.store
;;     block
;;       block
;;         try_table (catch_all 0)
;;           call $fail
;;         end
;;         br 1
;;       end
;;     end
;;     i32.const 0
;;     i32.load)

;; A store that begins before the place can still reach into it.
;; run: f(8) = 1
;; show: nothing
(func $f (export "f") (param $p i32) (result i32)
  (i32.store offset=1 (local.get $p) (i32.const 5))
  (i32.store16 (local.get $p) (i32.const 256))
  (i32.load offset=1 (local.get $p)))

;; A call changes only the globals that it writes.
;; passes: forward-loads
;; run: f() = 10
;; show: f
(module
  (global $a (mut i32) (i32.const 0))
  (global $b (mut i32) (i32.const 0))
  (func $set-b (global.set $b (i32.const 7)))
  (func $indirectly (call $set-b))
  (func $f (export "f") (result i32)
    (global.set $a (i32.const 3))
    (global.set $b (i32.const 4))
    (call $indirectly)
    (i32.add (global.get $a) (global.get $b))))
;; expect: code 31 -> 31 bytes
;;   (func $f (result i32)
;;     i32.const 3
;;     global.set $a
;;     i32.const 4
;;     global.set $b
;;     call $indirectly
;;     i32.const 3
;;     global.get $b
;;     i32.add)

;; A masked index cannot reach the table above it, unless the mask is one bit too wide.
;; passes: number-values forward-loads
;; run: f(15) = 5, g(16) = 9
(module
  (memory 1)
  (func $f (export "f") (param i32) (result i32)
    (i32.store8 offset=80 (i32.and (local.get 0) (i32.const 1024)) (i32.const 5))
    (i32.store8 offset=64 (i32.and (local.get 0) (i32.const 15)) (i32.const 9))
    (i32.load8_u offset=80 (i32.and (local.get 0) (i32.const 1024))))
  (func $g (export "g") (param i32) (result i32)
    (i32.store8 offset=80 (i32.and (local.get 0) (i32.const 1024)) (i32.const 5))
    (i32.store8 offset=64 (i32.and (local.get 0) (i32.const 31)) (i32.const 9))
    (i32.load8_u offset=80 (i32.and (local.get 0) (i32.const 1024)))))
;; expect: code 67 -> 64 bytes
;;   (func $f (param i32) (result i32)
;;     local.get 0
;;     i32.const 1024
;;     i32.and
;;     i32.const 5
;;     i32.store8 offset=80
;;     local.get 0
;;     i32.const 15
;;     i32.and
;;     i32.const 9
;;     i32.store8 offset=64
;;     i32.const 5
;;     i32.const 255
;;     i32.and)
;;   (func $g (param i32) (result i32)
;;     (local i32)
;;     local.get 0
;;     i32.const 1024
;;     i32.and
;;     local.tee 1
;;     i32.const 5
;;     i32.store8 offset=80
;;     local.get 0
;;     i32.const 31
;;     i32.and
;;     i32.const 9
;;     i32.store8 offset=64
;;     local.get 1
;;     i32.load8_u offset=80)
