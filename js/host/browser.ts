// The counterpart of node.ts, for pages and their workers.

import glue, { type Bindings } from "#core";
import { instantiate } from "../instance.js";
import type { GrowPool } from "../threads.js";
import { download } from "./browser-files.js";

export { startRunner } from "./browser-runner.js";

export const canBlock = false;

let core: Uint8Array | undefined;
let assembler: WebAssembly.Module | undefined;

export async function prepareCore(): Promise<void> {
  core ??= await download("core.wasm", () => new URL("./core.wasm", import.meta.url));
}

export const prepareCoreAhead = prepareCore;

export function startCore(): Bindings {
  if (!core) throw new Error("Whittle's core has not loaded yet");
  return instantiate(glue, core);
}

export async function prepareAssembler(): Promise<void> {
  const locate = () => new URL("./assembler.wasm", import.meta.url);
  assembler ??= await WebAssembly.compile(await download("assembler.wasm", locate));
}

export function compileAssembler(): WebAssembly.Module {
  if (!assembler) throw new Error("Whittle's assembler has not loaded yet");
  return assembler;
}

// A page has no say in how the engine compiles.
const leaveEngineAlone: (amount?: number) => () => void = () => () => undefined;
export const reserveCores = leaveEngineAlone;
export const expectOneRun = leaveEngineAlone;
export const expectHandOver = leaveEngineAlone;
export const claimProcessOfAsc = () => undefined;
export const isOwnProcess = () => false;

export function availableThreads(): number {
  return navigator.hardwareConcurrency;
}

/** A browser starts workers only while this thread is idle. */
export const growPoolNow: GrowPool<Bindings | undefined> = () => undefined;
