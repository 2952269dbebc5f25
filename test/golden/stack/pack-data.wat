;; Data segments leave out what memory already holds.
;; shared
;; passes: pack-data

;; Long runs of zeros go, short ones stay, and neighbours join.
;; has: (i32.const 2) "a\00b\00c"
;; has: (i32.const 19) "d"
(memory (export "memory") 1)
(data (i32.const 0) "\00\00a\00b")
(data (i32.const 6) "c\00\00\00\00\00\00\00\00\00\00\00\00d\00\00")
;; expect: code 0 -> 0 bytes
;;   (data (i32.const 2) "a\00b\00c")
;;   (data (i32.const 19) "d")

;; A later segment overwrites an earlier one, with zeros too.
;; has: "a\00Xd"
(memory (export "memory") 1)
(data (i32.const 2) "?")
(data (i32.const 0) "abcd")
(data (i32.const 1) "\00X")
;; expect: code 0 -> 0 bytes
;;   (data (i32.const 0) "a\00Xd")

;; An imported memory may hold anything, so zeros stay and gaps are not filled.
;; has: "a\00\00\00\00\00\00\00\00\00\00\00\00b"
(import "host" "memory" (memory 1))
(data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00")
(data (i32.const 13) "b")
(data (i32.const 15) "c")
;; expect: code 0 -> 0 bytes
;;   (data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00b")

;; An imported memory that the host promises to be zero-filled loses its zeros.
;; options: {"zeroFilledMemory": true}
;; lacks: \00\00
(import "host" "memory" (memory 1))
(data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00")
(data (i32.const 13) "b")
;; expect: code 0 -> 0 bytes
;;   (data (i32.const 0) "a")

;; A shared memory keeps its zeros.
;; has: "a\00\00\00\00\00\00\00\00\00\00\00\00b"
(memory 1 1 shared)
(data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00")
(data (i32.const 13) "b")
;; expect: code 0 -> 0 bytes
;;   (data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00b")

;; Zeros past the end of memory still trap.
;; run: f() traps
(memory 1)
(data (i32.const 65535) "a\00")
(func $f (export "f"))
;; expect: code 4 -> 4 bytes
;;   (func $f)

;; A segment at an unknown offset may be overwritten by the zeros of a later one.
;; run: f() = 0
(import "host" "base" (global $base i32))
(memory 1)
(data (global.get $base) "a")
(data (i32.const 0) "\00\00\00\00\00\00\00\00\00\00\00\00")
(func $f (export "f") (result i32) (i32.load8_u (i32.const 7)))
;; expect: code 9 -> 9 bytes
;;   (func $f (result i32)
;;     i32.const 7
;;     i32.load8_u)

;; Passive segments are renumbered.
;; run: f() = 112
(memory (export "memory") 1)
(data (i32.const 1) "a\00\00\00\00\00\00\00\00\00\00\00\00b")
(data $passive "p")
(func $f (export "f") (result i32)
  (memory.init $passive (i32.const 0) (i32.const 0) (i32.const 1))
  (i32.load8_u (i32.const 0)))
;; expect: code 19 -> 19 bytes
;;   (func $f (result i32)
;;     i32.const 0
;;     i32.const 0
;;     i32.const 1
;;     memory.init $passive
;;     i32.const 0
;;     i32.load8_u)
;;   (data (i32.const 1) "a")
;;   (data (i32.const 14) "b")

;; An active segment that code names stays.
;; run: f()
(memory (export "memory") 1)
(data $zeros (i32.const 0) "\00\00\00\00\00\00\00\00\00\00\00\00")
(func $f (export "f") (data.drop $zeros))
;; expect: code 7 -> 7 bytes
;;   (func $f
;;     data.drop $zeros)

;; A 64-bit memory gets 64-bit offsets.
;; has: (i64.const 13) "b"
(memory (export "memory") i64 1)
(data (i64.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00b")
;; expect: code 0 -> 0 bytes
;;   (data (i64.const 0) "a")
;;   (data (i64.const 13) "b")
