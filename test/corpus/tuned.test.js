import { describe, expect, test } from "@jest/globals";
import {
  compileAssemblyScript,
  heldOutTunedPrograms,
  patternPrograms,
  runWorkload,
  tunedPrograms,
} from "../harness/index.js";
import { buildVerified } from "./verified-build.js";

const PROGRAMS = [...tunedPrograms, ...heldOutTunedPrograms, ...patternPrograms];
// -O1 selects the same level of Whittle as -O3s.
const LEVELS = ["-O2", "-O3", "-O3s", "-Os", "-Oz"];

describe.each(PROGRAMS)("$name, built through the transform,", ({ file, flags, quick }) => {
  test.each(LEVELS)(
    "returns its checksum at %s, and at -O3s is no larger than asc's",
    async (level) => {
      const binary = await buildVerified(file, [...flags, level]);
      const module = new WebAssembly.Module(binary);
      expect(runWorkload(module, quick.n).checksum).toBe(quick.checksum);
      if (level !== "-O3s") return;
      const ascs = await compileAssemblyScript({ file, flags: [...flags, level], stock: true });
      expect(binary.length).toBeLessThanOrEqual(ascs.binary.length);
    },
  );
});
