import { expect, test } from "@jest/globals";
import { compileAssemblyScript, programs, runWorkload } from "../harness/index.js";
import { optimizeWithStresses } from "./stress.js";

const SMALL_N = 1;

const checksumOf = (binary) => runWorkload(new WebAssembly.Module(binary), SMALL_N).checksum;

test.each(programs)("$name keeps its checksum under stress", async (program) => {
  const { binary } = await compileAssemblyScript(program);
  const expected = checksumOf(binary);
  for (const [stress, output] of Object.entries(await optimizeWithStresses(binary, "O3"))) {
    expect(output.report.removed.root).toBeGreaterThan(0);
    expect([stress, checksumOf(output.binary)]).toEqual([stress, expected]);
  }
});
