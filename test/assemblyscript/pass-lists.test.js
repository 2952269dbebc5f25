// Any list of passes either works on a generated program, or is refused with the reason.
// LISTS=500 tries more of them.

import { expect, test } from "@jest/globals";
import { choicesFor } from "../fuzz/choices.js";
import { compileAssemblyScript, optimize } from "../harness/index.js";
import { generateProgram } from "./generator/index.js";
import { runGenerated } from "./host.js";

const LISTS = Number(process.env.LISTS ?? 12);
const STAGES = ["read", "build-ssa", "summarize", "lower", "write"];
const STRESSES = ["stress-roots", "stress-barriers", "stress-fast-path"];

const REFUSAL = /^"([\w-]+)" needs .+, so it must come before "([\w-]+)"$/;

/** While the list is refused, drops a pass that the reason names. */
async function optimizeWithoutRefused(binary, options) {
  try {
    return await optimize(binary, options);
  } catch (error) {
    const named = REFUSAL.exec(error.message)?.slice(1) ?? [];
    const [place] = named
      .map((name) => options.passes.lastIndexOf(name))
      .filter((index) => index >= 0);
    if (place === undefined) throw new Error(JSON.stringify(options), { cause: error });
    options.passes.splice(place, 1);
    return optimizeWithoutRefused(binary, options);
  }
}

test.each(["incremental", "stub"])("random lists of passes on the %s runtime", async (runtime) => {
  const { source, cases } = generateProgram(1, { caseCount: 8 });
  const { binary } = await compileAssemblyScript({ source, flags: ["--runtime", runtime] });
  const expected = runGenerated(binary, cases);
  const { report } = await optimize(binary, { stats: true });
  const names = report.passes.map(({ name }) => name).filter((name) => !STAGES.includes(name));
  // The report is in the order of the pass table, which ends with the passes on stack code.
  const onSsa = names
    .slice(0, names.indexOf("simplify-control"))
    .filter((name) => name !== "release-runtime");

  for (let seed = 0; seed < LISTS; seed++) {
    const { chance, pick, some } = choicesFor(seed);
    const passes = [
      "recognize-runtime",
      ...some(4, 24, () => pick(chance(97) ? onSsa : names)),
      pick(STRESSES),
    ];
    const options = { level: pick(["O3", "Oz"]), passes };
    const output = await optimizeWithoutRefused(binary, options);
    const outcome = [output.report.runtime, runGenerated(output.binary, cases)];
    expect({ options, outcome }).toEqual({ options, outcome: [runtime, expected] });
  }
});
