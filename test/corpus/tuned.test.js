import { describe, expect, test } from "@jest/globals";
import {
  compileAssemblyScript,
  heldOutTunedPrograms,
  patternPrograms,
  runAsc,
  runWorkload,
  tunedPrograms,
} from "../harness/index.js";
import { TRANSFORM } from "../harness/processes.js";

const PROGRAMS = [...tunedPrograms, ...heldOutTunedPrograms, ...patternPrograms];
// -O1 selects the same level of Whittle as -O3s.
const LEVELS = ["-O2", "-O3", "-O3s", "-Os", "-Oz"];

describe.each(PROGRAMS)("$name, built through the transform,", ({ file, flags, quick }) => {
  test.each(LEVELS)(
    "returns its checksum at %s, and at -O3s is no larger than asc's",
    async (level) => {
      const whittle = ["--transform", TRANSFORM, "--use", "WHITTLE=--verify"];
      const { files, error, stderr } = await runAsc({ args: [file, ...flags, level, ...whittle] });
      expect(error).toBeUndefined();
      expect(stderr).not.toContain("whittle:");
      const module = new WebAssembly.Module(files["main.wasm"]);
      expect(runWorkload(module, quick.n).checksum).toBe(quick.checksum);
      if (level !== "-O3s") return;
      const ascs = await compileAssemblyScript({ file, flags: [...flags, level], stock: true });
      expect(files["main.wasm"].length).toBeLessThanOrEqual(ascs.binary.length);
    },
  );
});
