// Turns the byte offset of a validation error into a line and a column. The assembler keeps no
// positions, so they are found by changing the module and watching what becomes of the error.

import { validateBytes } from "../core.js";
import { WhittleError } from "../error.js";
import { readNumber, type Section, sectionsOf } from "../sections.js";
import { assemble, errorInText } from "./assembler.js";
import { type Field, fieldsOf, instructionsOf } from "./outline.js";

// By section id, the keyword of the fields that fill it.
const KEYWORDS = [
  ...["", "type", "import", "func", "table", "memory", "global", "export", "start", "elem"],
  ...["", "data", "", "tag"],
];
// These may also be written inside another field.
const INLINE = ["import", "export", "elem", "data"];

function refusalOf(binary: Uint8Array): WhittleError | undefined {
  try {
    validateBytes(binary);
  } catch (error) {
    if (error instanceof WhittleError) return error;
  }
  return undefined;
}

const hasPart = ({ parts }: Field, wanted: string) =>
  parts.some(({ keyword }) => keyword === wanted);

/** With a `nop` before each instruction, the error moves from the end by as many as follow it. */
function locateInFunction(text: string, func: Field, bytesAfter: number): number {
  const instructions = instructionsOf(text, func);
  const gaps = [0, ...instructions.map(({ gap }) => gap)];
  const padded = assemble(gaps.map((gap, i) => text.slice(gap, gaps[i + 1])).join(" (nop) "));
  const following = padded.length - (refusalOf(padded)?.offset ?? NaN) - bytesAfter;
  return instructions[instructions.length - 1 - following]?.at ?? func.at;
}

/** The entry at fault is the last of the fewest that the section must declare to fail so. */
function findEntry(binary: Uint8Array, { start }: Section, error: WhittleError): number {
  const { value: count, next } = readNumber(binary, start);
  const shortened = binary.slice();
  let [passes, fails] = [0, count];
  while (fails - passes > 1) {
    const middle = (passes + fails) >>> 1;
    for (let at = start, rest = middle; at < next; at++, rest >>>= 7) {
      shortened[at] = (rest & 0x7f) | (at + 1 < next ? 0x80 : 0);
    }
    if (refusalOf(shortened)?.message === error.message) fails = middle;
    else passes = middle;
  }
  return fails - 1;
}

function entriesOf(fields: Field[], keyword: string): { at: number }[] {
  return fields.flatMap((field): { at: number }[] => {
    const own = field.keyword === "rec" ? "type" : field.keyword;
    if (own === keyword) return hasPart(field, "import") ? [] : [field];
    return INLINE.includes(keyword) ? field.parts.filter((part) => part.keyword === keyword) : [];
  });
}

function locate(text: string, binary: Uint8Array, error: WhittleError): number | undefined {
  const { offset, functionIndex } = error;
  if (offset === undefined) return undefined;
  const fields = fieldsOf(text);
  if (functionIndex !== undefined) {
    const isFunction = (field: Field) =>
      field.keyword === "func" || (field.keyword === "import" && hasPart(field, "func"));
    const func = fields.filter(isFunction)[functionIndex];
    return func && locateInFunction(text, func, binary.length - offset);
  }
  // An entry may be found wanting only once it has been read, at the very end of its section.
  const section = [...sectionsOf(binary)].find(({ end }) => offset <= end);
  if (!section) return undefined;
  const entries = entriesOf(fields, KEYWORDS[section.id] ?? "");
  return entries[KEYWORDS[section.id] === "start" ? 0 : findEntry(binary, section, error)]?.at;
}

/** The refusal of `binary`, told in terms of the text that it was assembled from. */
export function placeInText(text: string, binary: Uint8Array, error: WhittleError): WhittleError {
  const at = locate(text, binary, error);
  return at === undefined ? error : errorInText(text, at, error);
}
