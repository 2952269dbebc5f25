// The part of the web's Worker that Emscripten's glue uses. The build injects it into Node bundles.

import path from "node:path";

export class Worker {
  onmessage?: (event: { data: unknown }) => void;
  private readonly thread;

  constructor(_url: URL, { name }: { name: string }) {
    // Loaded here, because most runs start no thread.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const threads = require("node:worker_threads") as typeof import("node:worker_threads");
    const script = path.join(__dirname, "thread.cjs");
    this.thread = new threads.Worker(script, { workerData: name, execArgv: [] });
    this.thread.on("message", (data: unknown) => this.onmessage?.({ data }));
    // The thread that waits for this one learns of a crash through shared memory, and reports it.
    this.thread.on("error", () => undefined);
    this.thread.unref();
  }

  postMessage(message: unknown): void {
    this.thread.postMessage(message);
  }

  terminate(): void {
    void this.thread.terminate();
  }
}
