// The recording host. An imported function logs its call and returns the number of host calls so
// far; one named "abort" or "throw" throws instead. Values cross as strings, which the engine
// converts to whichever number type it needs.

import { createHash } from "node:crypto";
import vm from "node:vm";

const TIMEOUT_MS = 20_000;
const THROWING_IMPORTS = ["abort", "throw"];

class HostError extends Error {}

function show(value) {
  if (Array.isArray(value)) return `[${value.map(show).join(" ")}]`;
  if (Object.is(value, -0)) return "-0";
  return value !== null && ["object", "function"].includes(typeof value) ? "ref" : String(value);
}

function outcomeOf(action) {
  try {
    return show(action());
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error.name === "RangeError") return "traps";
    if (error instanceof WebAssembly.Exception || error instanceof HostError) return "throws";
    throw error;
  }
}

function createImports({ imports }, provided, hostCalls) {
  const object = {};
  for (const { id, module, name, results } of imports) {
    const record = (...args) => {
      const count = String(hostCalls.push(`${name}(${args.map(show).join(", ")})`));
      if (THROWING_IMPORTS.includes(name)) throw new HostError(name);
      const values = results.map((type) =>
        /ref/.test(type) && !/extern/.test(type) ? null : count,
      );
      return values.length > 1 ? values : values[0];
    };
    (object[module] ??= {})[name] = provided[id] ?? record;
  }
  return object;
}

function visibleState(externals) {
  const state = { globals: {}, memories: {} };
  for (const [name, external] of Object.entries(externals)) {
    if (external instanceof WebAssembly.Memory) {
      const hash = createHash("sha1").update(new Uint8Array(external.buffer));
      state.memories[name] = hash.digest("hex");
    } else if (external instanceof WebAssembly.Global) {
      state.globals[name] = readGlobal(external);
    }
  }
  return state;
}

function readGlobal(global) {
  try {
    return show(global.value);
  } catch {
    return "a type that JavaScript cannot hold";
  }
}

function observeOne(binary, calls, host) {
  const hostCalls = [];
  const provided = new WebAssembly.Instance(new WebAssembly.Module(host.provider)).exports;
  const imports = createImports(host, provided, hostCalls);
  const module = new WebAssembly.Module(binary);
  let exports;
  const start = outcomeOf(() => ({ exports } = new WebAssembly.Instance(module, imports)));
  const results = calls.map(({ name, args }) => {
    const values = args.map((arg) => (arg === "null" ? null : String(arg)));
    return exports ? outcomeOf(() => exports[name](...values)) : start;
  });
  return { results, hostCalls, ...visibleState({ ...provided, ...exports }) };
}

export function observe(binaries, calls, host, timeout = TIMEOUT_MS) {
  // Only a script's timeout can interrupt an endless loop in wasm.
  const run = () => binaries.map((binary) => observeOne(binary, calls, host));
  return vm.runInNewContext("run()", { run }, { timeout });
}
