// Decides whether optimizing a module went wrong.

import { isDeepStrictEqual } from "node:util";
import { execute, optimize } from "../harness/index.js";

const OTHER_THREAD_COUNT = 3;

/** `gist` stays the same while a case is reduced. */
const fault = (kind, detail = "") => ({ kind, detail, gist: kind });

function describeDifference(before, after) {
  const part = Object.keys(before).find((key) => !isDeepStrictEqual(before[key], after[key]));
  const keys = Object.keys({ ...before[part], ...after[part] });
  const key = keys.find((name) => before[part][name] !== after[part][name]);
  return `${part}[${key}] was ${before[part][key]}, and is ${after[part][key]}`;
}

async function compareBehaviour({ binary, calls, timeoutMs }, output) {
  try {
    const [before, after] = await execute([binary, output], calls, timeoutMs);
    if (isDeepStrictEqual(before, after)) return null;
    return fault("changed behaviour", describeDifference(before, after));
  } catch (error) {
    const kind = error.name === "CompileError" ? "invalid output" : "output does not run";
    return fault(kind, error.message);
  }
}

async function compareOutputs(input, options, { binary, report }) {
  const again = await optimize(input, { ...options, threads: OTHER_THREAD_COUNT, verify: false });
  if (Buffer.compare(again.binary, binary) !== 0) return fault("output is not deterministic");
  const used = (await optimize(binary, { level: "O0" })).report.features;
  // A module counts as having legacy exceptions once only its tags are left. `verify` checks the code.
  const allowed = [...report.features, "legacy-exceptions"];
  const added = used.filter((feature) => !allowed.includes(feature));
  return added.length > 0 ? fault("output needs more features", added.join()) : null;
}

/**
 * Returns the fault, or null. The input must be valid and its calls must end. `isThorough` adds the
 * checks that cost further runs of the optimizer.
 */
export async function findFault(trial) {
  const { binary, options, isThorough } = trial;
  try {
    const result = await optimize(binary, { ...options, threads: 1 });
    const changed = await compareBehaviour(trial, result.binary);
    return changed ?? (isThorough ? await compareOutputs(binary, options, result) : null);
  } catch (error) {
    // Some passes cannot be skipped without others, and some cannot follow others.
    if (error.code === "bad-option" && / must (follow|come before) /.test(error.message))
      return null;
    const gist = error.message
      .replace(/\b[a-z]?\d+\b/g, "N")
      .split("\n")
      .slice(0, 2);
    return { ...fault("the optimizer failed", error.message), gist: gist.join() };
  }
}
