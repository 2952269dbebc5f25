// Whole processes at -Oz, beside native wasm-opt on all cores. Peak memory needs Linux.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { root } from "../../../scripts/process.js";
import { nativeWasmOpt } from "../../../scripts/toolchain.js";
import { outputOf } from "../../harness/processes.js";
import { comparedModules, featuresOf, unoptimizedCompiler } from "../inputs.js";
import { interleave, rowsFor } from "../measure.js";
import { comparison, printTable } from "../table.js";

const POLL_MS = 10;
const MODULES = ["sql.js", "resvg"];

async function measureProcess([command, ...args]) {
  const start = performance.now();
  const child = spawn(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  let peakKiB = 0;
  const poll = setInterval(() => {
    const status = fs.readFileSync(`/proc/${child.pid}/status`, "utf8");
    peakKiB = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? peakKiB);
  }, POLL_MS);
  const [status] = await once(child, "exit").finally(() => clearInterval(poll));
  if (status !== 0) throw new Error(`${command} ended with ${status}`);
  return { ms: performance.now() - start, peakMiB: peakKiB / 1024 };
}

export default async function ({ rounds, select, folder }) {
  const wasmOpt = nativeWasmOpt();
  const emptyNode = await measureProcess([process.execPath, "-e", "setTimeout(() => {}, 100)"]);
  const modules = comparedModules.filter(({ name }) => MODULES.includes(name));
  const rows = await rowsFor(
    select([await unoptimizedCompiler(folder), ...modules]),
    async ({ file }) => {
      const features = (await featuresOf(file)).map((feature) => `--enable-${feature}`);
      const args = [file, "-Oz", ...features, "-o", path.join(folder, "out.wasm")];
      const commands = {
        wasmOpt: [wasmOpt, ...args],
        whittle: [process.execPath, path.join(root, "dist/cli.cjs"), "--quiet", ...args],
      };
      const measured = await interleave(rounds, commands, measureProcess);
      measured.whittle.peakMiB -= emptyNode.peakMiB;
      return measured;
    },
  );

  const [version] = /\d+/.exec(outputOf(wasmOpt, ["--version"]));
  printTable("The command line at -Oz (whole process)", rows, [
    ...comparison(
      "speed-up",
      "ms",
      [`wasm-opt ${version} (ms)`, "wasmOpt"],
      ["Whittle (ms)", "whittle"],
    ),
    ...comparison(
      "ratio",
      "peakMiB",
      ["peak (MiB)", "wasmOpt"],
      ["peak above empty Node (MiB)", "whittle"],
    ),
  ]);
}
