// The value types of generated code.

import { interestingNumber } from "../choices.js";

export const NUMBER_TYPES = ["i32", "i64", "f32", "f64"];

const number = (type, weight) => ({
  feature: "Mvp",
  weight,
  constant: (random) =>
    type.startsWith("f") && random.chance(10)
      ? `${type}.const ${random.pick(["nan", "inf", "-inf"])}`
      : `${type}.const ${interestingNumber(random, type)}`,
  show: `call $log.${type} drop`,
});

const reference = (feature, constants, toNumber, subtypes = []) => ({
  feature,
  weight: 1,
  constant: ({ pick }) => pick(constants),
  show: `${toNumber} call $log.i32 drop`,
  subtypes,
});

/** `constant` makes a value without operands, and `show` passes one to the host. */
export const TYPES = {
  i32: number("i32", 10),
  i64: number("i64", 3),
  f32: number("f32", 1),
  f64: number("f64", 1),
  v128: {
    feature: "Simd",
    weight: 2,
    constant: (random) =>
      `v128.const i64x2 ${interestingNumber(random, "i64")} ${interestingNumber(random, "i64")}`,
    show: "call $show.v128",
  },
  funcref: reference("ReferenceTypes", ["ref.null func", "ref.func $increment"], "ref.is_null"),
  exnref: reference("Exceptions", ["ref.null exn"], "ref.is_null"),
  "(ref $unary)": reference("Gc", ["ref.func $increment", "ref.func $count"], "call $applyToSeven"),
  "(ref $bytes)": reference("Gc", ["i32.const 4 array.new_default $bytes"], "array.len"),
  "(ref $leaf)": reference("Gc", ["struct.new_default $leaf"], "struct.get $leaf 0"),
  "(ref $node)": reference("Gc", ["struct.new_default $node"], "struct.get $node 0", [
    "(ref $leaf)",
  ]),
  "(ref null $node)": reference("Gc", ["ref.null none", "ref.null $node"], "ref.is_null", [
    "(ref $node)",
    "(ref $leaf)",
  ]),
  eqref: reference("Gc", ["ref.null eq"], "ref.test (ref $node)", [
    "(ref null $node)",
    "(ref $node)",
    "(ref $leaf)",
    "(ref $bytes)",
  ]),
};

export const isDefaultable = (type) => !type.startsWith("(ref $");

export const typeUse = (params, results) =>
  `(param ${params.join(" ")}) (result ${results.join(" ")})`;
