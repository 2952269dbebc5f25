// Runs AssemblyScript modules. Addresses may differ after optimizing, so this host reads no others
// than an abort's message.

import vm from "node:vm";

const TIMEOUT_MS = 60_000;
const context = vm.createContext();

function readString({ buffer }, address) {
  if (address === 0) return "";
  const bytes = new DataView(buffer).getUint32(address - 4, true);
  return Buffer.from(buffer, address, bytes).toString("utf16le");
}

export class Abort extends Error {}

/** Returns the exports. `host` has the imports of the module "host". */
export function instantiate(binary, host = {}, beforeAbort = undefined) {
  const env = {
    abort(message) {
      beforeAbort?.();
      throw new Abort(readString(exports.memory, message));
    },
    seed: () => 1,
  };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env, host });
  return exports;
}

/** What a call returns, or how it fails. A lost barrier can hang the collector, hence the timeout. */
export function outcomeOf(call) {
  try {
    return vm.runInContext("call()", Object.assign(context, { call }), { timeout: TIMEOUT_MS });
  } catch (error) {
    if (error instanceof Abort) return `abort: ${error.message}`;
    if (error.name === "RuntimeError") return `trap: ${error.message}`;
    throw error;
  }
}

/** Runs the cases of a generated program on one instance, which goes on after an abort. */
export function runGenerated(binary, cases) {
  const events = [];
  const exports = instantiate(binary, {
    log: (value) => events.push(`log ${value}`),
    reenter: () => exports.churn(),
    attempt: () => events.push(outcomeOf(exports.fail)),
  });
  for (const input of [0, 1, 6]) {
    for (const name of cases) events.push(`${name}: ${outcomeOf(() => exports[name](input))}`);
  }
  return events;
}

/** Runs a hazard case, and returns what cases.json expects of it. */
export function runHazard(binary) {
  const reenter = () => {
    exports.__collect();
    for (let size = 4; size <= 256; size += 4) {
      const address = exports.__new(size, 1);
      new Uint8Array(exports.memory.buffer, address, size).fill(0xab);
    }
  };
  const exports = instantiate(binary, { reenter });
  const outcome = outcomeOf(exports.run);
  if (typeof outcome !== "string") return { result: outcome };
  return { abort: outcome.replace("abort: ", ""), state: exports.state?.() };
}
