// Keeps one instance with threads from run to run. Engines do not count shared memory when they decide
// to collect garbage, so it grows rather than being replaced. Idle threads keep no process alive.

import type { Bindings } from "#core";
import { availableThreads, growPoolNow } from "#host";
import type { Source } from "./input.js";
import type { Options } from "./options.js";

// Below this, the engine's compiler makes as good a use of the other cores as threads would.
const MIN_THREADED_BYTES = 1_000_000;
// A thread takes about as long to start as this much input takes to optimize, several times over.
const BYTES_PER_THREAD = 150_000;
const MAX_DEFAULT_THREADS = 16;

export interface Pool {
  bindings: Bindings;
  threads: number;
}

/** Adds workers to an instance, or to a new one. Undefined, with all of them ended, on failure. */
export type GrowPool<T> = (bindings: Bindings | undefined, added: number) => T;

let idle: Pool | undefined;
// Once a host has refused threads, each run goes on with one and does not ask again.
let isRefused = false;

export function threadCount(input: Source, { threads, level }: Options): number {
  if (threads !== undefined) return threads;
  if (level === "O0" || level === "O1" || input.length < MIN_THREADED_BYTES) return 1;
  const repaid = Math.floor(input.length / BYTES_PER_THREAD);
  return Math.min(repaid, availableThreads(), MAX_DEFAULT_THREADS);
}

const missingThreads = (threads: number) => (isRefused ? 0 : threads - (idle?.threads ?? 1));

function adopt(bindings: Bindings | undefined, threads: number): void {
  idle = bindings && { bindings, threads };
  isRefused = !bindings;
}

/** Readies `takePool`, in a host that starts workers only while this thread is idle. */
export async function preparePool(
  threads: number,
  grow: GrowPool<Promise<Bindings | undefined>>,
): Promise<void> {
  const missing = missingThreads(threads);
  if (missing > 0) adopt(await grow(idle?.bindings, missing), threads);
}

/** A pool for the caller alone, who must then keep it or end it. */
export function takePool(threads: number): Pool | undefined {
  if (threads === 1) return undefined;
  const missing = missingThreads(threads);
  if (missing > 0) adopt(growPoolNow(idle?.bindings, missing), threads);
  const pool = idle;
  idle = undefined;
  return pool;
}

export function keepPool(pool: Pool): void {
  if (idle) endPool(idle);
  idle = pool;
}

export function endPool({ bindings }: Pool): void {
  bindings.PThread?.terminateAllThreads();
}
