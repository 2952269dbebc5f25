// Pairs of builds, asc's own and Whittle's under the same flags, for suites that need many of them.

import fs from "node:fs";
import path from "node:path";
import { root } from "../../scripts/process.js";
import { modernNode } from "../../scripts/toolchain.js";
import { compileAssemblyScript, optimize, runAsc } from "../harness/index.js";
import { outputOf, TRANSFORM } from "../harness/processes.js";
import { mapValues, probe, sizesOf } from "./measure.js";

/** asc's levels, and the level of Whittle that the transform chooses for each. */
export const LEVELS = { O1: "O3s", O2: "O2", O3: "O3", O3s: "O3s", Os: "Os", Oz: "Oz" };

const ASC_FEATURES = ["sign-ext", "mutable-globals", "nontrapping-float-to-int", "bulk-memory"];

/** The chosen Node and the modern one, by names such as "Node 20". */
export function enginesWith(engine) {
  const nameOf = (node) => `Node ${parseInt(outputOf(node, ["--version"]).slice(1))}`;
  return Object.fromEntries([modernNode(), engine].map((node) => [nameOf(node), node]).sort());
}

async function buildWithWhittle({ file, flags }, level) {
  if (process.env.WHITTLE_NATIVE) {
    const { binary } = await compileAssemblyScript({ file, flags });
    const options = { level: LEVELS[level], features: ASC_FEATURES, verify: false };
    return (await optimize(binary, options)).binary;
  }
  const args = [path.relative(root, file), ...flags, "--transform", TRANSFORM];
  const { files, error, stderr } = await runAsc({ args });
  if (error) throw new Error(`${error}\n${stderr}`);
  return files["main.wasm"];
}

/** Writes both builds of a program into `folder`. Returns the file and the sizes of each. */
export async function buildPair(program, level, folder) {
  const request = { file: program.file, flags: [...program.flags, `-${level}`] };
  const binaries = {
    asc: (await compileAssemblyScript({ ...request, stock: true })).binary,
    whittle: await buildWithWhittle(request, level),
  };
  return mapValues(binaries, (binary, name) => {
    const file = path.join(folder, `${program.name}.${level}.${name}.wasm`);
    fs.writeFileSync(file, binary);
    return { file, ...sizesOf(binary) };
  });
}

/**
 * Times `run(n)` of several pairs in one process, and insists that all builds agree. Returns the
 * pairs with each build's best time and peak memory added.
 */
export function timePairs(pairs, { name, n, checksum }, engine, rounds) {
  const files = mapValues(pairs, (pair) => mapValues(pair, ({ file }) => file));
  const results = probe("alternate", [JSON.stringify(files), n, rounds], engine);
  return mapValues(results, (pair, key) =>
    mapValues(pair, (result, build) => {
      const expected = checksum ?? pair.asc.checksum;
      if (result.checksum !== expected) {
        throw new Error(`${name} (${build}, ${key}) returned ${result.checksum}, not ${expected}`);
      }
      return { ...pairs[key][build], ...result };
    }),
  );
}
