// Looking at what a build produced.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";

export const ABORTING_HOST = {
  env: {
    abort() {
      throw new Error("abort");
    },
  },
};

export function instantiate(binary, imports = ABORTING_HOST) {
  return new WebAssembly.Instance(new WebAssembly.Module(binary), imports).exports;
}

/** A custom section's contents as text, or undefined. */
export function customSection(binary, name) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(binary), name);
  return section && Buffer.from(section).toString();
}

/** The source line of fixtures/main.ts, as "main.ts:N", that the map gives for its trap. */
export function locateTrap(binary, sourceMap) {
  try {
    instantiate(binary).average(0);
  } catch (error) {
    const column = Number(/wasm-function\[\d+\]:(0x\w+)/.exec(error.stack)[1]);
    const map = new TraceMap({ ...JSON.parse(sourceMap), sourceRoot: undefined });
    const { source, line } = originalPositionFor(map, { line: 1, column });
    return `${source}:${line}`;
  }
  throw new Error("The call did not trap");
}

export const TRAP_LOCATION = "main.ts:5";
