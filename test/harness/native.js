// Presents the native tool as the public API, so that tests can run without an Emscripten build.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { temporaryFolder } from "./processes.js";

const TIMEOUT_MS = 240_000;

const list = (flag) => (names) => [flag, names.join(",")];
const toggle = (flag) => (on) => (on ? [flag] : []);
const FLAGS = {
  level: (level) => [`-${level}`],
  passes: list("--passes"),
  skip: list("--skip"),
  dump: list("--dump"),
  features: list("--features"),
  dumpFunction: (name) => ["--dump-function", name],
  threads: (count) => ["--threads", String(count)],
  sourceMap: (map) => ["--mappings", JSON.parse(map).mappings],
  debugNames: toggle("-g"),
  zeroFilledMemory: toggle("--zero-filled-memory"),
  stats: toggle("--stats"),
  verify: toggle("--verify"),
};

function toArguments(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (!FLAGS[name]) throw new Error(`The native tool has no option "${name}"`);
    return FLAGS[name](value);
  });
}

export function optimizeNatively(tool, binary, { text, ...options }) {
  const folder = temporaryFolder();
  const [input, output, json] = ["in", "out", "json"].map((name) => path.join(folder, name));
  const run = (...extra) => {
    const args = [input, "-o", output, "--json", json, ...toArguments(options), ...extra];
    const { status, signal, stderr, error } = spawnSync(tool, args, { timeout: TIMEOUT_MS });
    if (error || signal || !fs.existsSync(json)) {
      throw new Error(`${tool} ended with ${error ?? signal ?? status}\n${stderr}`);
    }
    const outcome = JSON.parse(fs.readFileSync(json, "utf8"));
    if (!outcome.error) return outcome;
    throw Object.assign(new Error(), outcome.error, { name: "WhittleError" });
  };
  try {
    fs.writeFileSync(input, binary);
    const result = { ...run(), binary: new Uint8Array(fs.readFileSync(output)) };
    if (options.sourceMap) {
      const mappings = fs.readFileSync(`${output}.mappings`, "utf8");
      result.sourceMap = JSON.stringify({ ...JSON.parse(options.sourceMap), mappings });
    }
    if (!text) return result;
    run("-S");
    return { ...result, text: fs.readFileSync(output, "utf8") };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
