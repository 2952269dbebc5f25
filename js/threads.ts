// Keeps one instance with threads from run to run. Engines do not count shared memory when they decide
// to collect garbage, so an instance for each run would pile up. Idle threads keep no process alive.

import type { Bindings } from "#core";
import { availableThreads, startThreads, startThreadsNow } from "#host";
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

let idle: Pool | undefined;
let starting: Promise<unknown> = Promise.resolve();

export function threadCount(input: Uint8Array, { threads, level }: Options): number {
  if (threads !== undefined) return threads;
  if (level === "O0" || level === "O1" || input.length < MIN_THREADED_BYTES) return 1;
  const repaid = Math.floor(input.length / BYTES_PER_THREAD);
  return Math.min(repaid, availableThreads(), MAX_DEFAULT_THREADS);
}

export function hasPool(threads: number): boolean {
  return threads > 1 && idle !== undefined && idle.threads >= threads;
}

/** Readies `takePool`, where the host allows threads. Calls made together share one pool. */
export function preparePool(threads: number): Promise<void> {
  const prepared = starting.then(async () => {
    const bindings = threads > 1 && !hasPool(threads) ? await startThreads(threads) : undefined;
    if (bindings) keepPool({ bindings, threads });
  });
  starting = prepared.catch(() => undefined);
  return prepared;
}

/** A pool for the caller alone, who must then keep it or end it. */
export function takePool(threads: number): Pool | undefined {
  if (hasPool(threads)) {
    const pool = idle;
    idle = undefined;
    return pool;
  }
  const bindings = threads > 1 ? startThreadsNow(threads) : undefined;
  return bindings && { bindings, threads };
}

export function keepPool(pool: Pool): void {
  if (idle) endPool(idle);
  idle = pool;
}

export function endPool({ bindings }: Pool): void {
  bindings.PThread?.terminateAllThreads();
}
