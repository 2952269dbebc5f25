import { compileAssemblyScript, optimize, programs } from "../../harness/index.js";
import { instantiate } from "../host.js";
import { countCalls } from "./instrument.js";

/** The corpus programs that 0.17.14 compiles, as requests for compileAssemblyScript. */
export const countingPrograms = programs
  .filter(({ name }) => ["raytrace", "wordfreq", "nbody"].includes(name))
  .map((program) => ({ ...program, release: "0.17.14", flags: ["-O3", "--runtime", "half"] }));

/**
 * Runs a program unoptimized and at -O3, and gives each result with the retains and releases that
 * were executed. Fast paths are not inlined, so that every one of those is still a call.
 */
export async function executedCounts(program, n) {
  const { binary } = await compileAssemblyScript(program);
  const optimized = await optimize(binary, {
    skip: ["inline-counts"],
    debugNames: true,
  });
  const measure = async (module) => {
    const { run, counts } = instantiate(await countCalls(module));
    return { result: run(n), counts: counts.value };
  };
  return { before: await measure(binary), after: await measure(optimized.binary) };
}
