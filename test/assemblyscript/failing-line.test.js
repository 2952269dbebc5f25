import { expect, test } from "@jest/globals";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { instantiate } from "./host.js";

const source = `export function sum(length: i32, first: i32, second: i32, third: i32): i32 {
    const values = new Array<i32>(length);
    const x = values[first];
    const y = values[second];
    if (third == 1) { values.push(x); values.push(y); unreachable(); }
    if (third == 2) { values.push(x); values.push(y); unreachable(); }
    return x + y;
  }`;

/** The innermost line of the program in the stack trace of a call that fails. */
function failingLine({ binary, sourceMap }, args) {
  const map = new TraceMap(sourceMap);
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, frames) =>
    frames.filter((frame) => frame.getFileName()?.startsWith("wasm:"));
  try {
    instantiate(binary).sum(...args);
  } catch ({ stack }) {
    const places = stack.map((frame) =>
      originalPositionFor(map, { line: 1, column: frame.getPosition() }),
    );
    return places.find((place) => place.source?.endsWith("main.ts"))?.line;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}

test.each(["O2", "O3", "Oz"])("each failure keeps its own line at -%s", async (level) => {
  const flags = ["--debug", "--sourceMap"];
  const { binary, sourceMap } = await compileAssemblyScript({ source, flags });
  const output = await optimize(binary, { level, sourceMap });
  const calls = [
    [2, 5, 0, 0],
    [2, 0, 5, 0],
    [2, 0, 0, 1],
    [2, 0, 0, 2],
  ];
  expect(calls.map((args) => failingLine(output, args))).toEqual([3, 4, 5, 6]);
});
