import { expect } from "@jest/globals";
import { optimize } from "../harness/index.js";

/** Optimizes plainly and under each stress, and checks that stress switched no rewrite off. */
export async function optimizeWithStresses(binary, level) {
  const plain = await optimize(binary, { level });
  const outputs = { plain };
  // Only -O3 gives allocations a fast path.
  const hasFastPath = level === "O3" && plain.report.runtime === "incremental";
  for (const stress of [
    "stress-roots",
    "stress-barriers",
    ...(hasFastPath ? ["stress-fast-path"] : []),
  ]) {
    const stressed = await optimize(binary, { level, passes: [stress] });
    expect(stressed.report.runtime).toBe(plain.report.runtime);
    // The runtime's own assertions are simplified last, once a stress pass has changed its code.
    expect(stressed.report.removed).toEqual({ ...plain.report.removed, check: expect.any(Number) });
    if (plain.report.runtime === "incremental") expect(stressed.binary).not.toEqual(plain.binary);
    outputs[stress] = stressed;
  }
  return outputs;
}
