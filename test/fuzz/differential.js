// Runs generated modules before and after optimizing. Needs an engine with all of WebAssembly 3.0.

import { execute, optimize } from "../harness/index.js";
import { caseFor, LEVELS } from "./cases.js";
import { findFault } from "./check.js";
import { reduce } from "./reduce.js";

const RUN_TIMEOUT_MS = 10_000;
const REDUCE_SECONDS = 120;

/** The passes that the levels run, without stages such as reading, which cannot be named. */
async function findPassNames() {
  const { binary } = await caseFor(1, []);
  const names = new Set();
  for (const level of LEVELS) {
    const { report } = await optimize(binary, { level, stats: true });
    for (const { name } of report.passes) names.add(name);
  }
  for (const name of names) {
    await optimize(binary, { level: "O0", skip: [name] }).catch(() => names.delete(name));
  }
  return [...names].sort();
}

async function trySeed(seed, passNames) {
  const { binary, calls, optionSets } = await caseFor(seed, passNames);
  // If this throws, the generator is at fault.
  await execute([binary], calls, RUN_TIMEOUT_MS);
  for (const [index, options] of optionSets.entries()) {
    const isThorough = index === seed % (optionSets.length + 1);
    const trial = { binary, calls, options, isThorough, timeoutMs: RUN_TIMEOUT_MS };
    const fault = await findFault(trial);
    if (fault) return { trial, fault };
  }
  return null;
}

async function printReduced({ trial, fault }, passNames) {
  const reduced = await reduce(trial, fault, passNames, REDUCE_SECONDS);
  const { level, passes, skip } = reduced.options;
  const calls = reduced.calls.map(({ name, args }) => `${name}(${args.join(", ")})`);
  const headers = {
    level,
    passes: passes?.join(" "),
    skip: skip?.join(" "),
    run: calls.join(", "),
  };
  console.log(`;; ${((await findFault(reduced)) ?? fault).detail.split("\n")[0]}`);
  for (const [name, value] of Object.entries(headers))
    if (value) console.log(`;; ${name}: ${value}`);
  console.log(reduced.text);
}

/** Tries seeds from `seed` up, within both bounds. Returns the number of findings. */
export async function fuzzDifferentially({ seed: first, count, seconds, reduces }) {
  const passNames = await findPassNames();
  const deadline = Date.now() + 1000 * seconds;
  let [seed, findings] = [first, 0];
  for (; seed < first + count && Date.now() < deadline; seed++) {
    const finding = await trySeed(seed, passNames);
    if (!finding) continue;
    findings++;
    const { kind, detail } = finding.fault;
    console.log(`seed ${seed}: ${kind}: ${detail} ${JSON.stringify(finding.trial.options)}`);
    if (reduces) await printReduced(finding, passNames);
  }
  console.log(
    `${findings} findings in seeds ${first} to ${seed - 1}, with ${passNames.length} passes`,
  );
  return findings;
}
