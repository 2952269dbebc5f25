// What differs between Node and browsers. The import "#host" picks this file or browser.ts.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import glue, { type Bindings } from "#core";
import threadedGlue from "#core-threads";
import { missingFile } from "../error.js";
import { addWorkers, instantiate } from "../instance.js";
import {
  COMPILE_EAGERLY,
  compileOnSpareCores,
  KEEP_NEW_CODE_BASELINE,
  NEVER_OPTIMIZE,
  OPTIMIZE_ONLY_HOT_CODE,
  tuneEngine,
} from "./node-tuning.js";
import { mayStartWorker } from "./node-spawn.js";
import type { Worker } from "./node-worker.js";

export { startRunner } from "./node-runner.js";
export { claimProcess, claimProcessOfAsc, isOwnProcess } from "./node-tuning.js";

/** Whether a thread may wait for a worker without returning to its event loop. */
export const canBlock = true as boolean;

const LONG_RUN_BYTES = 4_000_000;

function read(name: string): Uint8Array<ArrayBuffer> {
  try {
    return fs.readFileSync(path.join(__dirname, name));
  } catch (cause) {
    throw missingFile(name, __dirname, cause);
  }
}

// While a compiled module lives, V8 reuses its code for the glue, which starts from the same bytes.
const compiled = new Map<string, WebAssembly.Module>();

function compiledBytes(name: string): Uint8Array {
  const bytes = read(name);
  if (!compiled.has(name)) {
    const restore = tuneEngine(OPTIMIZE_ONLY_HOT_CODE);
    try {
      compiled.set(name, new WebAssembly.Module(bytes));
    } finally {
      restore();
    }
  }
  return bytes;
}

/** Readies `startCore`. Here that needs nothing, as old releases of asc cannot wait. */
export function prepareCore(): Promise<void> {
  return Promise.resolve();
}

/** A `prepareCore` for callers with other work to do meanwhile: it compiles in the background. */
export async function prepareCoreAhead(): Promise<void> {
  if (compiled.has("core.wasm")) return;
  const bytes = read("core.wasm");
  const restore = tuneEngine(OPTIMIZE_ONLY_HOT_CODE, COMPILE_EAGERLY);
  compiled.set("core.wasm", await WebAssembly.compile(bytes).finally(restore));
}

export function startCore(): Bindings {
  return instantiate(glue, compiledBytes("core.wasm"));
}

export const prepareAssembler = prepareCore;

let assembler: WebAssembly.Module | undefined;

export function compileAssembler(): WebAssembly.Module {
  return (assembler ??= new WebAssembly.Module(read("assembler.wasm")));
}

/** Keeps the engine's own threads out of the way of a run, until the result is called. */
export function reserveCores(threads: number): () => void {
  return tuneEngine(compileOnSpareCores(threads));
}

/** For a core that will not run again: only a long run repays the engine's optimizing compiler. */
export function expectOneRun(inputBytes: number): () => void {
  return inputBytes < LONG_RUN_BYTES ? tuneEngine(NEVER_OPTIMIZE) : tuneEngine();
}

/** The engine would finish optimizing Binaryen's writer too late, on cores that the run needs. */
export function expectHandOver(): () => void {
  return tuneEngine(KEEP_NEW_CODE_BASELINE);
}

export function availableThreads(): number {
  return os.availableParallelism();
}

/** A run would wait for ever for a thread that never starts, so this first waits for each. */
export function growPoolNow(existing: Bindings | undefined, added: number): Bindings | undefined {
  let bindings = existing;
  try {
    if (mayStartWorker("thread.cjs")) {
      bindings ??= instantiate(threadedGlue, compiledBytes("core-threads.wasm"));
      const started = addWorkers(bindings, added);
      if (started.every(({ worker }) => (worker as Worker).waitUntilLoaded())) return bindings;
    }
  } catch {
    // The host forbids workers or shared memory, or has no room for them.
  }
  bindings?.PThread?.terminateAllThreads();
  return undefined;
}
