// Starts Node's workers, which the calling thread may have to wait for without its event loop.

import fs from "node:fs";
import path from "node:path";
import type * as Threads from "node:worker_threads";

/** A blocked thread is not told that a worker died before its script ran, so it gives up after this. */
export const WORKER_START_MS = 10_000;

// Loaded late, because most runs start no worker.
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const loadThreads = () => require("node:worker_threads") as typeof Threads;

/** V8 ends the whole process when `ulimit -v` leaves no room for a new worker's heap. */
function hasAddressLimit(): boolean {
  try {
    return /^Max address space +\d/m.test(fs.readFileSync("/proc/self/limits", "utf8"));
  } catch {
    // Only Linux has this file, and only Linux enforces the limit.
    return false;
  }
}

/** A bundle may lack the script. */
export function mayStartWorker(script: string): boolean {
  return fs.existsSync(path.join(__dirname, script)) && !hasAddressLimit();
}

/** The worker keeps no process alive, and runs none of the preloads of its flags or NODE_OPTIONS. */
export function spawnWorker(script: string, options: Threads.WorkerOptions): Threads.Worker {
  const { Worker } = loadThreads();
  const worker = new Worker(path.join(__dirname, script), { ...options, execArgv: [], env: {} });
  // Whoever waits for the worker learns of a crash in another way, and reports it.
  worker.on("error", () => undefined);
  worker.unref();
  return worker;
}
