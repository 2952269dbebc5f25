;; What the outside cannot reach goes.
;; shared
;; passes: remove-unused

;; Unused items of every kind go, and the rest are renumbered.
;; run: f() = 12
;; lacks: $dead
(import "host" "dead" (func $deadImport (param f32)))
(global $deadGlobal (mut i32) (i32.const 1))
(global $kept i32 (i32.const 5))
(tag $deadTag (param i64))
(table $deadTable 1 funcref)
(table $table 1 funcref)
(memory $deadMemory 1)
(elem (table $deadTable) (i32.const 0) func $dead)
(elem (table $table) (i32.const 0) func $seven)
(data (i32.const 0) "unread")
(func $dead (call $deadImport (f32.const 0)) (global.set $deadGlobal (i32.const 2)) (call $dead))
(func $seven (result i32) (i32.const 7))
(func $f (export "f") (result i32) (i32.add (global.get $kept) (call_indirect $table (result i32) (i32.const 0))))
;; expect: code 33 -> 17 bytes
;;   (elem (i32.const 0) func $seven)
;;   (func $seven (result i32)
;;     i32.const 7)
;;   (func $f (result i32)
;;     global.get $kept
;;     i32.const 0
;;     call_indirect (type 0)
;;     i32.add)

;; A data segment that traps at start-up stays.
;; run: f() traps
(memory 1)
(data (i32.const 65535) "ab")
(func $f (export "f"))
;; expect: code 4 -> 4 bytes
;;   (func $f)

;; So does an element segment that traps, and one that may.
;; run: f() traps
(import "host" "base" (global $base i32))
(table 2 funcref)
(elem (global.get $base) func $f)
(func $f (export "f"))
;; expect: code 4 -> 4 bytes
;;   (func $f)

;; A segment for an imported memory stays.
;; run: f()
(import "host" "memory" (memory 1))
(data (i32.const 8) "seen")
(func $f (export "f"))
;; expect: code 4 -> 4 bytes
;;   (func $f)

;; An initializer that traps stays.
;; run: f() traps
(type $bytes (array i8))
(global (ref $bytes) (array.new_default $bytes (i32.const -1)))
(func $f (export "f"))
;; expect: code 4 -> 4 bytes
;;   (func $f)

;; Passive segments stay if code names them, and a function that ref.func names is still declared.
;; run: f() = 98
(memory 1)
(data $dead "a")
(data $live "b")
(elem declare func $dead $named)
(func $dead)
(func $named)
(func $f (export "f") (result i32)
  (memory.init $live (ref.is_null (ref.func $named)) (i32.const 0) (i32.const 1))
  (i32.load8_u (i32.const 0)))
;; expect: code 26 -> 23 bytes
;;   (elem declare func $named)
;;   (func $named)
;;   (func $f (result i32)
;;     ref.func $named
;;     ref.is_null
;;     i32.const 0
;;     i32.const 1
;;     memory.init $live
;;     i32.const 0
;;     i32.load8_u)

;; A recursion group stays whole, so that it remains distinct from its lookalike.
;; run: f() = 0
(type $dead (array f64))
(rec (type $inGroup (struct (field i32))) (type (struct (field i64))))
(type $alone (struct (field i32)))
(type $same (struct (field i32)))
(func $f (export "f") (result i32) (local (ref null $same))
  (ref.test (ref $alone) (struct.new $inGroup (i32.const 1))))
;; expect: code 15 -> 15 bytes
;;   (func $f (result i32)
;;     (local (ref null $alone))
;;     i32.const 1
;;     struct.new $inGroup
;;     ref.test (ref $alone))

;; An empty start function goes.
;; lacks: $nothing
(func $nothing)
(start $nothing)
(func $f (export "f"))
;; expect: code 7 -> 4 bytes
;;   (func $f)
