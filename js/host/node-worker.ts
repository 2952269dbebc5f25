// The part of the web's Worker that Emscripten's glue uses. The build injects it into Node bundles.

import { spawnWorker, WORKER_START_MS } from "./node-spawn.js";

export const THREAD_STATE = { starting: 0, loaded: 1, ended: 2 };

export interface ThreadData {
  name: string;
  /** One THREAD_STATE, in shared memory. */
  state: Int32Array;
}

export class Worker {
  onmessage?: (event: { data: unknown }) => void;
  private readonly state = new Int32Array(new SharedArrayBuffer(4));
  private readonly thread;

  constructor(_url: URL, { name }: { name: string }) {
    const workerData: ThreadData = { name, state: this.state };
    this.thread = spawnWorker("thread.cjs", { workerData });
    this.thread.on("message", (data: unknown) => this.onmessage?.({ data }));
    // Listening made it keep the process alive again.
    this.thread.unref();
  }

  waitUntilLoaded(): boolean {
    Atomics.wait(this.state, 0, THREAD_STATE.starting, WORKER_START_MS);
    return Atomics.load(this.state, 0) === THREAD_STATE.loaded;
  }

  postMessage(message: unknown): void {
    this.thread.postMessage(message);
  }

  terminate(): void {
    void this.thread.terminate();
  }
}
