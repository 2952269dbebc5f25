// The rows of src/wasm/opcodes.def whose type is fixed.

import fs from "node:fs";

const TABLE = fs.readFileSync(new URL("../../src/wasm/opcodes.def", import.meta.url), "utf8");
const ROW =
  /^OP\((?<id>\w+), "(?<name>.+?)", \w+, \w+, (?<immediate>\w+), "(?<params>\w*):(?<result>\w?)", (?<bytes>\d+), (?<operation>\w+), "(?<lanes>.*)", \w+, (?<feature>\w+), (?<effects>.*)\)$/gm;
const TYPE_OF_LETTER = { i: "i32", l: "i64", f: "f32", d: "f64", v: "v128" };

const laneType = (text) => ({ kind: text[0], bits: Number(text.slice(1)) });

export const OPCODES = [...TABLE.matchAll(ROW)].map(({ groups }) => {
  const [from, to = from] = groups.lanes.split(":").map(laneType);
  return {
    ...groups,
    params: [...groups.params].map((letter) => TYPE_OF_LETTER[letter]),
    result: TYPE_OF_LETTER[groups.result],
    bytes: Number(groups.bytes),
    from,
    to,
  };
});
