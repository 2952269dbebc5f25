;; shared
;; passes: fold-start fold-globals simplify-arithmetic
(start $start)

;; A global that only the start function writes is a constant.
;; run: f() = 5
;; lacks: global.get
(global $g (mut i32) (i32.const 1))
(global $h (mut i32) (i32.const 0))
(func $f (export "f") (result i32) (i32.add (global.get $g) (global.get $h)))
(func $start (global.set $g (i32.const 5)))
;; expect: code 16 -> 9 bytes
;;   (global $g i32 i32.const 5)
;;   (global $h i32 i32.const 0)
;;   (func $f (result i32)
;;     i32.const 5)
;;   (func $start)

;; A read before the write sees the old value.
;; run: f() = 6
;; show: nothing
(global $g (mut i32) (i32.const 1))
(global $h (mut i32) (i32.const 0))
(func $f (export "f") (result i32) (i32.add (global.get $g) (global.get $h)))
(func $start (global.set $h (global.get $g)) (global.set $g (i32.const 5)))

;; So does a call.
;; run: f() = 6
;; show: nothing
(global $g (mut i32) (i32.const 1))
(global $h (mut i32) (i32.const 0))
(func $f (export "f") (result i32) (i32.add (global.get $g) (global.get $h)))
(func $start (global.set $h (call $f)) (global.set $g (i32.const 5)))

;; A start function that is also exported writes again.
;; run: set(), f() = 9, start(), f() = 5
;; show: nothing
(global $g (mut i32) (i32.const 1))
(global $h (mut i32) (i32.const 0))
(func $f (export "f") (result i32) (i32.add (global.get $g) (global.get $h)))
(func (export "set") (global.set $g (i32.const 9)))
(func $start (export "start") (global.set $g (i32.const 5)))
