  ;; Class 3 has no pointers, class 4 has one in its second field, and class 5 has any number.
  (func $~lib/rt/__visit_members (export "visit") (param $object i32) (param $class i32)
    (block $many (block $holder (block $plain
      (br_table $plain $plain $plain $plain $holder $many (local.get $class)))
      (return))
      (call $~lib/rt/itcms/__visit (i32.load offset=4 (local.get $object)))
      (return))
    (loop $next
      (call $~lib/rt/itcms/__visit (i32.load (local.get $object)))
      (br_if $next (i32.load (local.tee $object (i32.add (local.get $object) (i32.const 4)))))))
