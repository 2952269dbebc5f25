import { describe, expect, test } from "@jest/globals";
import { programs, runWorkload } from "../harness/index.js";
import { buildVerified } from "./verified-build.js";

describe.each(programs)("$name, built through the transform,", ({ file, flags, n, checksum }) => {
  test.each(["-O1", "-O2", "-O3", "-O3s", "-Os", "-Oz"])(
    "returns its checksum at %s",
    async (level) => {
      const binary = await buildVerified(file, [...flags, level]);
      const module = new WebAssembly.Module(binary);
      // An engine replaces a function's first, slow code only between calls.
      runWorkload(module, 1);
      expect(runWorkload(module, n).checksum).toBe(checksum);
    },
  );
});
