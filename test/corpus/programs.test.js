import { describe, expect, test } from "@jest/globals";
import { programs, runAsc, runWorkload } from "../harness/index.js";
import { TRANSFORM } from "../harness/processes.js";

describe.each(programs)("$name, built through the transform,", ({ file, flags, n, checksum }) => {
  test.each(["-O1", "-O2", "-O3", "-O3s", "-Os", "-Oz"])(
    "returns its checksum at %s",
    async (level) => {
      const whittle = ["--transform", TRANSFORM, "--use", "WHITTLE=--verify"];
      const { files, error, stderr } = await runAsc({ args: [file, ...flags, level, ...whittle] });
      expect(error).toBeUndefined();
      expect(stderr).not.toContain("whittle:");
      const module = new WebAssembly.Module(files["main.wasm"]);
      // An engine replaces a function's first, slow code only between calls.
      runWorkload(module, 1);
      expect(runWorkload(module, n).checksum).toBe(checksum);
    },
  );
});
