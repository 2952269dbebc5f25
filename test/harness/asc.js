// Compiles AssemblyScript for tests, with any supported release of asc.

import fs from "node:fs";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { root } from "../../scripts/process.js";
import { cached, cacheFolder } from "./cache.js";

const PACKAGES = {
  "0.28.20": "assemblyscript",
  "0.27.37": "assemblyscript-0.27",
  "0.26.7": "assemblyscript-0.26",
  "0.25.2": "assemblyscript-0.25",
  "0.24.1": "assemblyscript-0.24",
  "0.23.1": "assemblyscript-0.23",
  "0.22.0": "assemblyscript-0.22",
  "0.21.7": "assemblyscript-0.21",
  "0.20.19": "assemblyscript-0.20",
  "0.19.23": "assemblyscript-0.19",
  "0.18.32": "assemblyscript-0.18",
  "0.17.14": "assemblyscript-0.17",
  "0.9.4": "assemblyscript-0.9",
};
export const RELEASES = Object.keys(PACKAGES);

const CAPTURE = path.join(root, "test/harness/asc-capture.cjs");

/** Where a release that is no dependency may be installed. */
export const installFolder = (release) => path.join(cacheFolder, "asc", release);

export const packageFolder = (release) =>
  PACKAGES[release]
    ? path.join(root, "node_modules", PACKAGES[release])
    : path.join(installFolder(release), "node_modules/assemblyscript");

/** Whether a release is CommonJS, synchronous, and names its output with --binaryFile. */
export const isLegacy = (release) => Number(release.split(".")[1]) < 20;

/** The script that runs a release's command line. */
export function ascPath(release = RELEASES[0]) {
  return path.join(packageFolder(release), isLegacy(release) ? "bin/asc" : "bin/asc.js");
}

// Loading and warming up asc costs far more than a small compile, so each release stays loaded.
const compilers = new Map();

function compilerFor(release) {
  if (!compilers.has(release)) {
    const workerData = { folder: packageFolder(release), legacy: isLegacy(release) };
    const worker = new Worker(new URL("asc-worker.js", import.meta.url), { workerData });
    compilers.set(release, worker);
  }
  return compilers.get(release);
}

let queue = Promise.resolve();

/**
 * Runs `asc ...args -o main.wasm`, uncached. `sources` maps paths under `baseDir` to text that
 * stands in for files, and `libraryFiles` does so for those of asc's library, such as "rt/itcms".
 * Nothing is written to disk.
 *
 * @returns {Promise<{files: object, stdout: string, stderr: string, error?: string}>}
 */
export function runAsc({ args, sources, libraryFiles, release = RELEASES[0], baseDir = root }) {
  const output = [isLegacy(release) ? "--binaryFile" : "--outFile", "main.wasm"];
  return (queue = queue.then(async () => {
    const worker = compilerFor(release);
    worker.ref();
    worker.postMessage({ args: [...args, ...output], sources, libraryFiles, baseDir });
    const reply = await new Promise((resolve) => {
      // asc answers a crash with process.exit.
      const onExit = () => resolve({ error: `asc ${release} crashed` });
      worker.once("exit", onExit).once("message", (message) => {
        worker.off("exit", onExit);
        resolve(message);
      });
    });
    worker.unref();
    if (!reply.files) compilers.delete(release);
    return reply;
  }));
}

/** Frees the loaded compilers. Jest calls it after each test file. */
export async function stopCompilers() {
  await Promise.all([...compilers.values()].map((worker) => worker.terminate()));
  compilers.clear();
}

/** The entry file, and the files that it imports by relative path. */
function readSources(file, sources = new Map()) {
  if (sources.has(file) || !fs.existsSync(file)) return sources;
  sources.set(file, fs.readFileSync(file, "utf8"));
  for (const [, relative] of sources.get(file).matchAll(/(?:from|import) "(\.[^"]*)"/g)) {
    readSources(path.resolve(path.dirname(file), `${relative}.ts`), sources);
  }
  return sources;
}

/**
 * Compiles `source` (text) or `file` (a path) to what the transform hands to the core: unoptimized
 * code with names, built with -O3's hints unless `flags` has another level. With `stock`, the result
 * is asc's own output for exactly `flags`. Results are cached on disk.
 *
 * @returns {Promise<{binary: Uint8Array, sourceMap?: string}>} The map needs "--sourceMap".
 */
export async function compileAssemblyScript(request) {
  const { source, file, libraryFiles, release = RELEASES[0], flags = [], stock = false } = request;
  const hints = stock || flags.some((flag) => flag.startsWith("-O")) ? [] : ["-O3"];
  const entry = file ? path.relative(root, file) : "main.ts";
  const allFlags = [...hints, ...flags];

  const compile = async () => {
    const args = [entry, ...allFlags, ...(stock ? [] : ["--transform", CAPTURE])];
    const sources = file ? {} : { [entry]: source };
    const { files, captured, error, stderr } = await runAsc({
      args,
      sources,
      libraryFiles,
      release,
    });
    if (error && !captured) throw new Error(`${error}\n${stderr}`);
    return captured ?? { binary: files["main.wasm"], sourceMap: files["main.wasm.map"] };
  };
  const texts = file ? [...readSources(path.resolve(file)).values()] : [source];
  const portableFlags = allFlags.map((flag) => flag.replace(root, ""));
  const key = [
    "asc",
    release,
    entry,
    texts,
    portableFlags,
    stock,
    ...(libraryFiles ? [libraryFiles] : []),
  ];
  const { binary, sourceMap } = await cached(key, compile);
  return { binary: new Uint8Array(binary), sourceMap };
}
