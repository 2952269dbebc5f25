// Adds probes to a module with names and the counting runtime.

import { assemble, disassemble } from "../../harness/wat.js";

/** Puts code at the start of each named function that the module has, and adds exported counters. */
async function instrument(binary, prologues, counters) {
  let text = await disassemble(binary);
  for (const [name, code] of Object.entries(prologues)) {
    const header = new RegExp(`^ {2}\\(func \\$~lib/rt/${name} .*\\n( {4}\\(local .*\\n)?`, "m");
    text = text.replace(header, (start) => `${start}${code}\n`);
  }
  const globals = counters.map(
    (name) => `(global $${name} (export "${name}") (mut i32) (i32.const 0))`,
  );
  return assemble(text.replace(/\)\s*$/, () => `${globals.join("\n")})`));
}

const add = (counter, amount) =>
  `(global.set $${counter} (i32.add (global.get $${counter}) (i32.const ${amount})))`;

/**
 * Freed blocks are overwritten, get count 0 and are never used again. `blocks - candidateBuffers` is
 * the number of live objects.
 */
export function watchHeap(binary, release) {
  const blockHeader = release === "0.9.4" ? 16 : 4;
  const poison = `${add("blocks", -1)}
    (memory.fill (i32.add (local.get 1) (i32.const ${blockHeader})) (i32.const 0xdb)
      (i32.and (i32.load (local.get 1)) (i32.const -4)))
    (i32.store offset=4 (local.get 1) (i32.const 0))
    (return)`;
  const prologues = {
    "tlsf/allocateBlock": add("blocks", 1),
    "tlsf/freeBlock": poison,
    "pure/growRoots": "(global.set $candidateBuffers (i32.const 1))",
  };
  return instrument(binary, prologues, ["blocks", "candidateBuffers"]);
}

/** The export `counts` counts calls of `__retain` and `__release`. For after optimizing. */
export function countCalls(binary) {
  const prologues = { "pure/__retain": add("counts", 1), "pure/__release": add("counts", 1) };
  return instrument(binary, prologues, ["counts"]);
}

/** The export `calls` counts the calls of one function of any runtime. */
export const countCallsOf = (binary, name) =>
  instrument(binary, { [name]: add("calls", 1) }, ["calls"]);
