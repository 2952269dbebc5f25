// Checked accesses to arrays in linear memory, which are what the loop passes look for. Headers and
// elements share a few bytes, so a store often changes the length or the start of its own array.

const WIDTHS = [
  { scale: 0, load: "i32.load8_u", store: "i32.store8" },
  { scale: 2, load: "i32.load", store: "i32.store" },
];

export function elementAccess(body, counter) {
  const { chance, pick } = body.random;
  const header = `local.get ${pick(body.pointers)}`;
  const { scale, load, store } = pick(WIDTHS);
  const index = chance(80)
    ? `local.get ${counter}`
    : `local.get ${counter} i32.const ${pick([1, -1])} i32.add`;
  const length = `${header} i32.load i32.const 3 i32.and i32.const ${pick([1, 4, 6])} i32.add`;
  const start = `${header} i32.load offset=4 i32.const ${pick([12, 28, 60])} i32.and`;
  const address = [start, index, scale > 0 ? `i32.const ${scale} i32.shl` : [], "i32.add"];
  const access = chance(60)
    ? [address, body.leaf("i32"), `local.get ${counter} i32.add`, store]
    : [address, load, body.consume("i32")];
  const isOutside = [index, length, chance(80) ? "i32.ge_u" : "i32.ge_s"];
  return chance(40)
    ? [isOutside, "if call $throw unreachable end", access]
    : [isOutside, "i32.eqz if", access, "end"];
}
