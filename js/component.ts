// A component is a list of sections, some of which are core modules or further components. Each core
// module keeps its exports and gains no import, so whatever refers to it stays valid.

import { detailsOf, WhittleError } from "./error.js";
import type { Options, Progress } from "./options.js";
import type { Report, Result, Subject } from "./result.js";
import { HEADER_BYTES, join, sectionsOf, withLength } from "./sections.js";

const CORE_MODULE_SECTION = 1;
const COMPONENT_SECTION = 4;
const MAX_NESTING = 100;
// The magic, the version of the component model's encoding, and the layer.
const HEADER = [0x00, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0];

export const isComponent = (binary: Uint8Array) => HEADER.every((byte, at) => binary[at] === byte);

/** `offset` counts from the start of the outermost component. */
type Rewrite = (module: Uint8Array, offset: number) => Uint8Array;

function rewriteModule(module: Uint8Array, offset: number, rewrite: Rewrite): Uint8Array {
  try {
    return rewrite(module, offset);
  } catch (error) {
    if (!(error instanceof WhittleError) || error.offset === undefined) throw error;
    const details = { ...detailsOf(error), offset: offset + error.offset };
    throw new WhittleError(error.code, error.message, details);
  }
}

export function mapCoreModules(
  component: Uint8Array,
  rewrite: Rewrite,
  base = 0,
  depth = 0,
): Uint8Array<ArrayBuffer> {
  if (depth > MAX_NESTING) {
    const message = `components are nested too deeply (the limit is ${MAX_NESTING})`;
    throw new WhittleError("limit", message, { offset: base });
  }
  const parts: ArrayLike<number>[] = [component.subarray(0, HEADER_BYTES)];
  for (const { id, offset, start, end } of sectionsOf(component)) {
    if (end > component.length) {
      const message = "the file is truncated: a section of the component runs past its end";
      throw new WhittleError("malformed", message, { offset: base + offset });
    }
    const contents = component.subarray(start, end);
    if (id === CORE_MODULE_SECTION) {
      parts.push([id], withLength(rewriteModule(contents, base + start, rewrite)));
    } else if (id === COMPONENT_SECTION) {
      parts.push([id], withLength(mapCoreModules(contents, rewrite, base + start, depth + 1)));
    } else {
      parts.push(component.subarray(offset, end));
    }
  }
  return join(parts);
}

function mergeReports(reports: Report[]): Report {
  const removed = {
    retain: 0,
    release: 0,
    root: 0,
    barrier: 0,
    check: 0,
    allocation: 0,
    budget: 0,
  };
  for (const report of reports) {
    for (const [name, count] of Object.entries(report.removed)) removed[name as Subject] += count;
  }
  return {
    runtime: reports.find(({ runtime }) => runtime)?.runtime ?? "",
    features: [...new Set(reports.flatMap(({ features }) => features))],
    // A component's own exports are not core functions.
    exports: [],
    removed,
    passes: reports.flatMap(({ passes }) => passes),
    functions: reports.flatMap(({ functions }) => functions),
    costs: reports.flatMap(({ costs }) => costs),
    unexamined: [...new Set(reports.flatMap(({ unexamined }) => unexamined))],
  };
}

export function optimizeComponent(
  component: Uint8Array,
  options: Options,
  optimizeModule: (module: Uint8Array, options: Options) => Result,
): Result {
  if (options.text || options.sourceMap !== undefined || options.sourceMapUrl !== undefined) {
    const message = "The input is a component, for which Whittle has no text and no source map";
    throw new WhittleError("unsupported", message);
  }
  const results: Result[] = [];
  const binary = mapCoreModules(component, (module, offset) => {
    const onProgress = ({ stage, fraction }: Progress) =>
      options.onProgress?.({
        stage,
        fraction: (offset + fraction * module.length) / component.length,
      });
    const result = optimizeModule(module, { ...options, onProgress });
    results.push(result);
    return result.binary;
  });
  return {
    binary,
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    dumps: results.flatMap(({ dumps }) => dumps),
    report: mergeReports(results.map(({ report }) => report)),
  };
}
