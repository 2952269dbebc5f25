import path from "node:path";
import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { instantiate } from "./host.js";

const file = path.join(import.meta.dirname, "retention.as.ts");

function memoryAfter(binary, name) {
  const exports = instantiate(binary);
  exports[name](50_000);
  return exports.memory.buffer.byteLength;
}

test.each(["O2", "O3", "Oz"])(
  "a root of an inlined function keeps no garbage at -%s",
  async (level) => {
    const original = (await compileAssemblyScript({ file })).binary;
    const { binary } = await optimize(original, { level });
    for (const name of ["startedBeforeLoop", "startedInLoop"]) {
      expect([name, memoryAfter(binary, name)]).toEqual([name, memoryAfter(original, name)]);
    }
  },
);
