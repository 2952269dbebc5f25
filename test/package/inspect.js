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

/** The byte offset at which fixtures/main.ts divides by zero. */
function trapOffset(binary) {
  const { average } = instantiate(binary);
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, [frame]) => frame.getPosition();
  try {
    average(0);
  } catch (error) {
    return error.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
  throw new Error("The call did not trap");
}

/** Where the map puts that trap, as "file:line". */
export function locateTrap(binary, sourceMap) {
  const map = new TraceMap({ ...JSON.parse(sourceMap), sourceRoot: undefined });
  const { source, line } = originalPositionFor(map, { line: 1, column: trapOffset(binary) });
  return `${source}:${line}`;
}

export const TRAP_LOCATION = "main.ts:5";
