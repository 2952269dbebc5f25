// The wasm side of the compiler's portability helpers. Its package ships only the JavaScript side.

const fn = (signature, body) => `@global @inline function ${signature} { return ${body}; }`;
const binary = {
  add: "+",
  sub: "-",
  mul: "*",
  pow: "**",
  div: "/",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  shl: "<<",
  shr: ">>",
  shr_u: ">>>",
};
const compare = { eq: "==", ne: "!=", ge: ">=", gt: ">", le: "<=", lt: "<" };
export const WASM_GLUE = [
  ...Object.entries({
    zero: 0,
    one: 1,
    neg_one: -1,
    minimum: "i64.MIN_VALUE",
    maximum: "i64.MAX_VALUE",
  }).map(([k, v]) => `@global const i64_${k}: i64 = ${v};`),
  ...Object.entries(binary).map(([k, op]) => fn(`i64_${k}(a: i64, b: i64): i64`, `a ${op} b`)),
  ...Object.entries(compare).flatMap(([k, op]) => [
    fn(`i64_${k}(a: i64, b: i64): bool`, `a ${op} b`),
    fn(`i64_${k}_u(a: i64, b: i64): bool`, `<u64>a ${op} <u64>b`),
  ]),
  ...["i8", "i16", "i32", "u8", "u16", "u32"].map((t) =>
    fn(`i64_is_${t}(a: i64): bool`, `<i64><${t}>a == a`),
  ),
  fn("i64_is<T>(a: T): bool", "isInteger<T>() && sizeof<T>() == 8"),
  fn("i64_is_bool(a: i64): bool", "<u64>a <= 1"),
  fn("i64_new(lo: i32, hi: i32 = 0): i64", "<i64><u32>lo | <i64>hi << 32"),
  fn("i64_low(a: i64): i32", "<i32>a"),
  fn("i64_high(a: i64): i32", "<i32>(a >> 32)"),
  fn("i64_neg(a: i64): i64", "-a"),
  fn("i64_signbit(a: i64): bool", "a < 0"),
  fn("i64_align(a: i64, to: i64): i64", "(a + to - 1) & -to"),
  fn("i64_to_f32(a: i64): f32", "<f32>a"),
  fn("i64_to_f64(a: i64): f64", "<f64>a"),
  fn(
    "i64_to_string(a: i64, unsigned: bool = false): string",
    "unsigned ? (<u64>a).toString() : a.toString()",
  ),
  ...[
    ["f32", "i32"],
    ["i32", "f32"],
    ["f64", "i64"],
    ["i64", "f64"],
  ].map(([a, b]) => fn(`${a}_as_${b}(a: ${a}): ${b}`, `reinterpret<${b}>(a)`)),
  fn("f64_pow(a: f64, b: f64): f64", "Math.pow(a, b)"),
  fn("Map_keys<K, V>(map: Map<K, V>): K[]", "map.keys()"),
  fn("Map_values<K, V>(map: Map<K, V>): V[]", "map.values()"),
  fn("Set_values<V>(set: Set<V>): V[]", "set.values()"),
].join("\n");
