// Measuring, shared by the suites.

import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { runWorkload } from "../harness/corpus.js";
import { jsonFrom } from "../harness/processes.js";

const median = (values) => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const sizesOf = (binary) => ({
  bytes: binary.length,
  gzipped: gzipSync(binary, { level: 9 }).length,
});

export function mapValues(object, transform) {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, transform(value, key)]),
  );
}

/**
 * Measures each contestant once per round, so that a change in the machine's speed hits them alike.
 * `measure` returns an object of numbers; the result has their medians for each contestant.
 */
export async function interleave(rounds, contestants, measure) {
  const samples = mapValues(contestants, () => []);
  for (let round = 0; round < rounds; round++) {
    for (const [name, contestant] of Object.entries(contestants)) {
      samples[name].push(await measure(contestant, name));
    }
  }
  return mapValues(samples, (all) =>
    mapValues(all[0], (_, key) => median(all.map((one) => one[key]))),
  );
}

/** Runs a script of probes/ in a fresh process. */
export const probe = (name, args, engine) => jsonFrom(`test/bench/probes/${name}.js`, args, engine);

/** Builds a program with asc in a fresh process. Returns the times and the sizes. */
export function buildProgram({ file, flags }, { optimizer, level }, output) {
  const times = probe("build", [optimizer, file, ...flags, level, "-o", output]);
  return { ...times, ...sizesOf(fs.readFileSync(output)) };
}

/**
 * Runs a workload in this process. The clock also counts other processes, and processor time other
 * threads, so the smaller of the two is nearer the truth.
 */
export function sampleWorkload(module, n) {
  const before = process.cpuUsage();
  const { checksum, ms, memoryBytes } = runWorkload(module, n);
  const { user, system } = process.cpuUsage(before);
  return { checksum, ms: Math.min(ms, (user + system) / 1000), memoryKiB: memoryBytes / 1024 };
}

/** Runs a workload in a fresh process, and insists on its checksum. */
export function runProgram({ name, n, checksum }, file, engine, probeName = "run") {
  const result = probe(probeName, [file, n], engine);
  if (result.checksum !== checksum) throw new Error(`${name} returned ${result.checksum}`);
  return result;
}

/** Maps inputs to rows, one at a time, naming each on standard error. */
export async function rowsFor(inputs, measure) {
  const rows = [];
  for (const input of inputs) {
    console.error(`measuring ${input.name}`);
    rows.push({ ...input, ...(await measure(input)) });
  }
  return rows;
}
