// What differs between Node and browsers. The import "#host" picks this file or browser.ts.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import glue, { type Bindings } from "#core";
import threadedGlue from "#core-threads";
import { instantiate } from "../instance.js";
import {
  COMPILE_EAGERLY,
  compileOnSpareCores,
  KEEP_NEW_CODE_BASELINE,
  NEVER_OPTIMIZE,
  OPTIMIZE_ONLY_HOT_CODE,
  tuneEngine,
} from "./node-tuning.js";

const LONG_RUN_BYTES = 4_000_000;

const read = (name: string) => fs.readFileSync(path.join(__dirname, name));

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

/** Node starts workers without help from this thread, so they join a run that is under way. */
export function startThreadsNow(threads: number): Bindings | undefined {
  return instantiate(threadedGlue, compiledBytes("core-threads.wasm"), threads - 1);
}

export function startThreads(threads: number): Promise<Bindings | undefined> {
  return Promise.resolve(startThreadsNow(threads));
}
