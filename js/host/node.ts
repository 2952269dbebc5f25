// What differs between Node and browsers. The import "#host" picks this file or browser.ts.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Bindings } from "#core";
import threadedGlue from "#core-threads";
import { instantiate } from "../instance.js";

const read = (name: string) => fs.readFileSync(path.join(__dirname, name));

let core: Uint8Array<ArrayBuffer> | undefined;
let threadedCore: Uint8Array | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles in the background. While the result lives, V8 reuses it for the same bytes. */
export async function prepareCore(): Promise<void> {
  await (compiled ??= WebAssembly.compile(coreBytes()));
}

/** Needs no `prepareCore` here, as old releases of asc cannot wait for one. */
export function coreBytes(): Uint8Array<ArrayBuffer> {
  return (core ??= read("core.wasm"));
}

export function availableThreads(): number {
  return os.availableParallelism();
}

/** Node starts workers without help from this thread, so they join a run that is under way. */
export function startThreadsNow(threads: number): Bindings | undefined {
  threadedCore ??= read("core-threads.wasm");
  return instantiate(threadedGlue, threadedCore, threads - 1);
}

export function startThreads(threads: number): Promise<Bindings | undefined> {
  return Promise.resolve(startThreadsNow(threads));
}
