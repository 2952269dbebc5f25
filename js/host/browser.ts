// The counterpart of node.ts, for pages and their workers.

import glue, { type Bindings } from "#core";
import { instantiate } from "../instance.js";

async function download(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Could not fetch ${url.href}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

let core: Uint8Array | undefined;
let threadedCore: Uint8Array | undefined;

export async function prepareCore(): Promise<void> {
  core ??= await download(new URL("./core.wasm", import.meta.url));
}

export const prepareCoreAhead = prepareCore;

export function startCore(): Bindings {
  if (!core) throw new Error("Whittle's core has not loaded yet");
  return instantiate(glue, core);
}

// A page has no say in how the engine compiles.
const leaveEngineAlone: (amount?: number) => () => void = () => () => undefined;
export const reserveCores = leaveEngineAlone;
export const expectOneRun = leaveEngineAlone;
export const expectHandOver = leaveEngineAlone;

export function availableThreads(): number {
  return navigator.hardwareConcurrency;
}

/** A browser starts workers only while this thread is idle. */
export const startThreadsNow: (threads: number) => Bindings | undefined = () => undefined;

export async function startThreads(threads: number): Promise<Bindings | undefined> {
  if (!crossOriginIsolated) return undefined;
  threadedCore ??= await download(new URL("./core-threads.wasm", import.meta.url));
  const { default: threadedGlue } = await import("#core-threads");
  const bindings = instantiate(threadedGlue, threadedCore, threads - 1);
  await bindings.pthreadPoolReady;
  return bindings;
}
