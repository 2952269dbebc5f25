// Operands with a purpose. Each takes the function under way and returns code that pushes one value.

const COMPARISONS = ["eq", "ne", "lt_s", "lt_u", "gt_s", "gt_u", "le_s", "le_u", "ge_s", "ge_u"];

const masked = (body, mask) => [body.value("i32"), `i32.const ${mask}`, "i32.and"];

const below = (bound) => (body) =>
  body.random.chance(60) ? `i32.const ${body.random.int(bound)}` : masked(body, bound - 1);

// Few distinct addresses, so that accesses often overlap.
function address(body) {
  const { pick, weighted } = body.random;
  const pointer = () => `local.get ${pick(body.pointers)}`;
  return weighted([
    [30, () => `i32.const ${pick([0, 0, 8, 8, 16, 24])}`],
    [40, pointer],
    [10, () => [pointer(), `i32.const ${pick([4, 8, 8, 16])}`, "i32.add"]],
    [20, () => masked(body, 24)],
    [1, () => body.value("i32")],
  ]);
}

const nonzero = (type) => (body) =>
  body.random.weighted([
    [10, () => `${type}.const ${body.random.pick([1, 2, 3, 7, 8, 10, 1000, -1, -4, -(2 ** 31)])}`],
    [10, () => [body.value(type), `${type}.const 1`, `${type}.or`]],
    [1, () => body.value(type)],
  ]);

const canonical = (type) => (body) => [body.value(type), `call $canonical.${type}`];

// Mostly tests of a few locals, so that one condition often tells something about the next.
function condition(body) {
  const { chance, pick, weighted } = body.random;
  const type = chance(85) ? "i32" : "i64";
  const compared = () => (chance(75) ? body.leaf(type) : body.value(type));
  return weighted([
    [10, () => [body.variable(type), compared(), `${type}.${pick(COMPARISONS)}`]],
    [2, () => [compared(), compared(), `${type}.${pick(COMPARISONS)}`]],
    [5, () => body.value("i32")],
    [2, () => [condition(body), "i32.eqz"]],
    [2, () => [condition(body), condition(body), pick(["i32.and", "i32.or"])]],
  ]);
}

export const OPERANDS = {
  address,
  condition,
  index: below(2),
  length: below(16),
  selector: (body) => (body.random.chance(50) ? masked(body, 3) : body.value("i32")),
  "wide address": (body) => [address(body), "i64.extend_i32_u"],
  "nonzero i32": nonzero("i32"),
  "nonzero i64": nonzero("i64"),
  "canonical f32": canonical("f32"),
  "canonical f64": canonical("f64"),
};
