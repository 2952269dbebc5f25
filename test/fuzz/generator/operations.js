// The instructions without control flow, as `{ text, params, result }`. Besides value types, a
// parameter may be one of the kinds in operands.js, which keep traps rare and NaN bits unseen.

import { OPCODES } from "../../harness/opcodes.js";

const SHOWS_NAN_BITS = /reinterpret|store|copysign|splat|replace_lane/;
const LEFT_OUT = /relaxed|wait|shuffle/;

function paramKind(name, type, position, isAccess) {
  if (isAccess && position === 0) return "address";
  if (/^i..\.(div|rem)/.test(name) && position === 1) return `nonzero ${type}`;
  return type.startsWith("f") && SHOWS_NAN_BITS.test(name) ? `canonical ${type}` : type;
}

function fromRow({ name, immediate, params, result, bytes, feature, effects }) {
  const isAccess = immediate.startsWith("Access");
  const [shape, lanes] = /^[if]\d+x(\d+)/.exec(name) ?? [];
  const text = ({ int, pick }) =>
    [
      name,
      isAccess ? `offset=${pick(feature === "Threads" ? [0, 8] : [0, 0, 0, 1, 4, 4, 8])}` : "",
      immediate.endsWith("Lane") ? int(Number(lanes ?? 16 / bytes)) : "",
      shape?.startsWith("f") && result === "v128" ? `call $canonical.${shape}` : "",
    ].join(" ");
  const isInteger = /^i\d\d\./.test(name) && !params.some((type) => type.startsWith("f"));
  const oftenTraps = /trunc_f/.test(name) && effects === "kTraps";
  return {
    feature,
    text,
    params: params.map((type, at) => paramKind(name, type, at, isAccess)),
    result,
    weight: oftenTraps || feature === "Threads" ? 1 : isInteger ? 12 : 4,
  };
}

const op = (feature, weight, text, params, result) => ({
  feature,
  weight,
  text: () => text,
  params,
  result,
});

const NODE = "(ref $node)";
const BYTES = "(ref $bytes)";
const NODE_FIELDS = ["i32", "(ref null $node)", "i64", "i32"];

const HANDWRITTEN = [
  op("Mvp", 3, "memory.size", [], "i32"),
  op("Mvp", 2, "memory.grow", ["index"], "i32"),
  op("Mvp", 10, "call $log.i32", ["i32"], "i32"),
  op("Mvp", 10, "call_indirect (type $unary)", ["i32", "index"], "i32"),
  op("BulkMemory", 8, "memory.fill", ["address", "i32", "length"]),
  op("BulkMemory", 8, "memory.copy", ["address", "address", "length"]),
  op("BulkMemory", 3, "memory.init $passive", ["address", "index", "index"]),
  op("BulkMemory", 1, "data.drop $passive", []),
  op("BulkMemory", 2, "table.copy", ["index", "index", "index"]),
  op("Threads", 2, "atomic.fence", []),
  op("MultiMemory", 12, "i32.load $wide", ["wide address"], "i32"),
  op("MultiMemory", 12, "i32.store $wide", ["wide address", "i32"]),
  op("MultiMemory", 4, "i64.store $wide offset=4", ["wide address", "i64"]),
  op("MultiMemory", 4, "memory.copy 0 $wide", ["address", "wide address", "length"]),
  op("MultiMemory", 2, "memory.size $wide", [], "i64"),
  op("Simd", 4, "i8x16.shuffle 0 17 2 19 4 21 6 23 9 8 11 10 31 30 1 1", ["v128", "v128"], "v128"),
  op("ReferenceTypes", 8, "ref.is_null", ["funcref"], "i32"),
  op("ReferenceTypes", 2, "table.size", [], "i32"),
  op("ReferenceTypes", 4, "table.get", ["index"], "funcref"),
  op("ReferenceTypes", 4, "ref.func $increment table.set", ["index"]),
  op("ReferenceTypes", 2, "table.grow", ["funcref", "index"], "i32"),
  op("Exceptions", 4, "ref.is_null", ["exnref"], "i32"),
  op("Gc", 10, "struct.new $node", NODE_FIELDS, NODE),
  op("Gc", 10, "struct.new $leaf", [...NODE_FIELDS, "f64"], "(ref $leaf)"),
  op("Gc", 20, "struct.get $node 0", [NODE], "i32"),
  op("Gc", 1, "struct.get $node 0", ["(ref null $node)"], "i32"),
  op("Gc", 10, "struct.get $node 1", [NODE], "(ref null $node)"),
  op("Gc", 10, "struct.get $node 2", [NODE], "i64"),
  op("Gc", 10, "struct.get_s $node 3", [NODE], "i32"),
  op("Gc", 5, "struct.get $leaf 4", ["(ref $leaf)"], "f64"),
  op("Gc", 20, "struct.set $node 0", [NODE, "i32"]),
  op("Gc", 10, "struct.set $leaf 0", ["(ref $leaf)", "i32"]),
  op("Gc", 10, "struct.set $node 1", [NODE, "(ref null $node)"]),
  op("Gc", 10, "struct.set $node 3", [NODE, "i32"]),
  op("Gc", 5, "array.new_fixed $bytes 4", ["i32", "i32", "i32", "i32"], BYTES),
  op("Gc", 5, "i32.const 8 array.new $bytes", ["i32"], BYTES),
  op("Gc", 10, "array.get_u $bytes", [BYTES, "index"], "i32"),
  op("Gc", 10, "array.set $bytes", [BYTES, "index", "i32"]),
  op("Gc", 3, "array.copy $bytes $bytes", [BYTES, "index", BYTES, "index", "index"]),
  op("Gc", 4, "array.len", [BYTES], "i32"),
  op("Gc", 10, "ref.eq", ["eqref", "eqref"], "i32"),
  op("Gc", 8, "ref.is_null", ["eqref"], "i32"),
  op("Gc", 8, "ref.test (ref $leaf)", ["eqref"], "i32"),
  op("Gc", 8, "ref.test (ref null $node)", ["eqref"], "i32"),
  op("Gc", 1, "ref.cast (ref null $node)", ["eqref"], "(ref null $node)"),
  op("Gc", 1, "ref.as_non_null", ["(ref null $node)"], NODE),
  op("Gc", 3, "extern.convert_any any.convert_extern ref.cast (ref $node)", [NODE], NODE),
  op("Gc", 5, "ref.i31", ["i32"], "eqref"),
  op("Gc", 4, "ref.i31 i31.get_s", ["i32"], "i32"),
  op("Gc", 8, "call_ref $unary", ["i32", "(ref $unary)"], "i32"),
];

const OPERATIONS = [
  ...OPCODES.filter(({ name, params }) => params.length > 0 && !LEFT_OUT.test(name)).map(fromRow),
  ...HANDWRITTEN,
];

/** Maps each result type, or undefined, to its operations, repeated by weight. */
export function operationsByResult(features, types) {
  const isUsable = (kind) => !/^(\w+ )?f\d\d$/.test(kind) || types.includes(kind.slice(-3));
  const usable = OPERATIONS.filter(
    ({ feature, params }) => features.has(feature) && params.every(isUsable),
  );
  const byResult = new Map(usable.map(({ result }) => [result, []]));
  for (const operation of usable) {
    byResult.get(operation.result).push(...Array(operation.weight).fill(operation));
  }
  return byResult;
}
