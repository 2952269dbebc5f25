// Reads src/rules/rules.def. Each line is also a JavaScript expression.

import fs from "node:fs";
import { OPCODES } from "../harness/opcodes.js";

export const TABLE = fs.readFileSync(new URL("../../src/rules/rules.def", import.meta.url), "utf8");

const BY_ID = new Map(OPCODES.map((opcode) => [opcode.id, opcode]));
const LITERALS = {
  Width: (width) => width,
  LastBit: (width) => width - 1n,
  Highest: (width) => (1n << (width - 1n)) - 1n,
  Lowest: (width) => 1n << (width - 1n),
  One: (width) => (width === 32n ? 0x7fn << 23n : 0x3ffn << 52n),
  NaN: (width) => (width === 32n ? 0x1ffn << 22n : 0xfffn << 51n),
};

export const widthOf = (type) => Number(type.slice(1));

// Every name is a function that makes a `{ word, operands }`, and is such a term itself.
const WORDS = new Proxy(
  {},
  {
    has: () => true,
    get: (_, word) =>
      typeof word === "string" && Object.assign((...operands) => ({ word, operands }), { word }),
  },
);

const isGeneric = ({ word, operands }) =>
  operands !== undefined &&
  (!(BY_ID.has(word) || ["Select", "Shared"].includes(word)) || operands.some(isGeneric));

/**
 * Settles a term at one width, where `type` is expected. The result has a `type`, and one of
 * `opcode` with `operands`, `literal`, `variable`, `constant` and `bitsOf`.
 */
function settle(term, type, width) {
  const { word, operands } = term;
  if (typeof term === "number" || word in LITERALS) {
    const value = word ? LITERALS[word](BigInt(widthOf(type))) : BigInt(term);
    return { type, literal: BigInt.asUintN(widthOf(type), value) };
  }
  if (!operands) return { type, [/[abc]/.test(word) ? "constant" : "variable"]: word };
  if (word === "Bits") return { type, bitsOf: operands[0].word };
  if (word === "Shared") return settle(operands[0], type, width);
  const opcode =
    word === "Select"
      ? { name: "select", operation: word, params: [type, type, "i32"], result: type }
      : (BY_ID.get(word) ??
        BY_ID.get(`I${width}${word}`) ??
        BY_ID.get(`F${width}${word.slice(1)}`));
  if (opcode?.params.length !== operands.length) throw new Error(`Cannot read ${word}`);
  const settled = operands.map((operand, i) => settle(operand, opcode.params[i], width));
  return { type: opcode.result, opcode, operands: settled };
}

/** Each rule at each of its widths. */
export function readRules(table) {
  const lines = table.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("//"));
  return lines.flatMap((line) => {
    const { word, operands } = new Function("words", `with (words) return ${line}`)(WORDS);
    return (isGeneric(operands[0]) ? [32, 64] : [32]).map((width) => {
      const pattern = settle(operands[0], `i${width}`, width);
      return {
        name: isGeneric(operands[0]) ? `${line} at ${width} bits` : line,
        kind: word,
        pattern,
        replacement: settle(operands[1], pattern.type, width),
        conditions: operands.slice(2).map((condition) => settle(condition, "i32", width)),
      };
    });
  });
}

/** A term and all terms within it. */
export const termsIn = (term) => [term, ...(term.operands ?? []).flatMap(termsIn)];

/** The types of a pattern's variables or constants, by name. */
export function namesIn(pattern, kind) {
  const leaves = termsIn(pattern).filter((term) => term[kind]);
  return new Map(leaves.map((term) => [term[kind], term.type]));
}
