;; The passes for calls of asc's library.
;; shared
;; include: ../tracing/runtime.inc
;; passes: trust-runtime inline-library
;; show: f

;; inline-library inlines a comparison of strings in a loop, and no other.
;; run: f(3) = 3
(func $~lib/util/string/compareImpl (param i32 i32) (result i32) (i32.sub (local.get 0) (local.get 1)))
(func $f (export "f") (param $n i32) (result i32) (local $i i32)
  (loop $again
    (local.set $i (i32.add (local.get $i) (i32.const 1)))
    (br_if $again (call $~lib/util/string/compareImpl (local.get $i) (local.get $n))))
  (call $~lib/util/string/compareImpl (local.get $i) (i32.const 0)))
;; expect: code 285 -> 103 bytes
;;   (func $f (param i32) (result i32)
;;     (local i32)
;;     loop
;;       local.get 1
;;       i32.const 1
;;       i32.add
;;       local.tee 1
;;       local.get 0
;;       i32.sub
;;       br_if 0
;;     end
;;     local.get 1
;;     i32.const 0
;;     call $~lib/util/string/compareImpl)

;; predict-callbacks calls what a function object holds at first, after testing that it still does.
;; passes: trust-runtime predict-callbacks resolve-calls
;; run: f() = 1, overwrite(), f() = 2
;; has: call $one
(table 2 funcref)
(elem (i32.const 0) $two $one)
(data (i32.const 16) "\01\00\00\00")
(func $one (result i32) (i32.const 1))
(func $two (result i32) (i32.const 2))
(func $overwrite (export "overwrite") (i32.store (i32.const 16) (i32.const 0)))
(func $f (export "f") (result i32) (call_indirect (result i32) (i32.load (i32.const 16))))
;; expect: code 279 -> 87 bytes
;;   (func $f (result i32)
;;     (local i32)
;;     i32.const 16
;;     i32.load
;;     local.tee 0
;;     i32.const 1
;;     i32.eq
;;     if
;;       call $one
;;       return
;;     end
;;     local.get 0
;;     call_indirect (type 3))

;; shorten-copies turns a copy of one word into a load and a store, which trap as it does.
;; passes: trust-runtime shorten-copies
;; run: f(1024) = -1, f(65533) traps
;; lacks: memory.copy
(func $f (export "f") (param $from i32) (result i32)
  (memory.copy (i32.const 16) (local.get $from) (i32.const 4))
  (i32.load (i32.const 16)))
;; expect: code 266 -> 59 bytes
;;   (func $f (param i32) (result i32)
;;     i32.const 16
;;     local.get 0
;;     i32.load
;;     i32.store
;;     i32.const 16
;;     i32.load)

;; Other copies stay as they are in a module that does not allocate repeatedly.
;; passes: trust-runtime shorten-copies
;; run: f(3) = 16777215
;; has: memory.copy
(func $f (export "f") (param $bytes i32) (result i32)
  (call $collect)
  (memory.copy (i32.const 16) (i32.const 1024) (local.get $bytes))
  (i32.load (i32.const 16)))
;; expect: code 269 -> 232 bytes
;;   (func $f (param i32) (result i32)
;;     call $collect
;;     i32.const 16
;;     i32.const 1024
;;     local.get 0
;;     memory.copy
;;     i32.const 16
;;     i32.load)

;; In one that does, they go through the routine.
;; passes: trust-runtime shorten-copies
;; run: f(3) = 16777215
;; has: call $~whittle/copy
(func $f (export "f") (param $bytes i32) (result i32)
  (loop $again
    (call $collect)
    (memory.copy (i32.const 16) (i32.const 1024) (local.get $bytes))
    (br_if $again (local.tee $bytes (i32.sub (local.get $bytes) (i32.const 1)))))
  (i32.load (i32.const 16)))
;; expect: code 281 -> 591 bytes
;;   (func $f (param i32) (result i32)
;;     loop
;;       call $collect
;;       i32.const 16
;;       i32.const 1024
;;       local.get 0
;;       call $~whittle/copy
;;       local.get 0
;;       i32.const 1
;;       i32.sub
;;       local.tee 0
;;       br_if 0
;;     end
;;     i32.const 16
;;     i32.load)
