// node alternate.js PAIRS N ROUNDS
// PAIRS is JSON that maps keys to {asc, whittle} files. Times run(N) of each pair's builds in turn,
// once the engine has optimized them, and prints the best sample of each.

import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { mapValues, sampleWorkload } from "../measure.js";

const WARM_UP_ROUNDS = 2;
const IDLE_CHECK_MS = 10;
const IDLE_CPU_MICROSECONDS = 2000;
// Noise only changes the verdict on a speed-up in this range, which therefore gets more rounds.
const CLOSE = { from: 0.7, to: 1.05, roundsFactor: 4 };

const [pairs, n, rounds] = process.argv.slice(2).map((argument) => JSON.parse(argument));

/** Waits for the threads on which the engine optimizes hot functions. */
async function compilersIdle() {
  for (;;) {
    const before = process.cpuUsage();
    await setTimeout(IDLE_CHECK_MS);
    const { user, system } = process.cpuUsage(before);
    if (user + system < IDLE_CPU_MICROSECONDS) return;
  }
}

async function timePair(files) {
  const modules = mapValues(files, (file) => new WebAssembly.Module(fs.readFileSync(file)));
  const best = {};
  const sampleBoth = () => {
    for (const [name, module] of Object.entries(modules)) {
      const sample = sampleWorkload(module, n);
      if (!best[name] || sample.ms < best[name].ms) best[name] = sample;
    }
  };
  const isClose = () => {
    const speedUp = best.asc.ms / best.whittle.ms;
    return speedUp > CLOSE.from && speedUp < CLOSE.to;
  };

  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    sampleBoth();
    await compilersIdle();
  }
  for (let round = 0; round < rounds * (isClose() ? CLOSE.roundsFactor : 1); round++) sampleBoth();
  return best;
}

const results = {};
for (const [key, files] of Object.entries(pairs)) results[key] = await timePair(files);
console.log(JSON.stringify(results));
