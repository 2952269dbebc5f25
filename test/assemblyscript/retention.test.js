// Garbage must not stay in memory for longer than in asc's own build.

import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { instantiate, outcomeOf } from "./host.js";

const file = path.join(import.meta.dirname, "retention.as.ts");

function memoryAfter(binary, name) {
  const exports = instantiate(binary, { read: () => 1 });
  outcomeOf(() => exports[name](50_000));
  return exports.memory.buffer.byteLength;
}

async function expectNoMoreMemory(request, level, names) {
  const original = (await compileAssemblyScript(request)).binary;
  const { binary } = await optimize(original, { level });
  const excess = names.filter((name) => memoryAfter(binary, name) > memoryAfter(original, name));
  expect(excess).toEqual([]);
}

test.each(["O2", "O3", "Os", "Oz"])(
  "a root of an inlined function keeps no garbage at -%s",
  (level) =>
    expectNoMoreMemory({ file }, level, [
      "startedBeforeLoop",
      "startedInLoop",
      "startedBeforeColdCall",
      "startedInLoopWithoutCalls",
      "chunksInLoop",
    ]),
);

describe("a finalizer that frees raw memory", () => {
  const program = (declaration, free) => `
    class Image { pixels: usize = heap.alloc(100); }
    ${declaration}(object: usize): void {
      if (load<u32>(object - 8) == idof<Image>()) ${free}(changetype<Image>(object).pixels);
    }
    let last: Image | null = null;
    export function run(count: i32): void { for (let i = 0; i < count; i++) last = new Image(); }`;

  test.each([
    ["@global @inline function __finalize", "heap.free", []],
    ["@global @inline function __finalize", "__free", []],
    ["@global function dispose", "heap.free", ["--use", "__finalize=dispose"]],
  ])("runs as `%s` with %s", (declaration, free, flags) =>
    expectNoMoreMemory({ source: program(declaration, free), flags }, "O3", ["run"]),
  );
});
