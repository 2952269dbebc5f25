import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, heldOutPrograms, optimize, runWorkload } from "../harness/index.js";

describe.each(heldOutPrograms)("$name", (program) => {
  test.each(["O3", "Oz"])("returns its checksum at %s", async (level) => {
    const input = await compileAssemblyScript(program);
    const { binary } = await optimize(input.binary, { level, verify: true });
    expect(runWorkload(new WebAssembly.Module(binary), program.n).checksum).toBe(program.checksum);
  });
});
