import { type Remote, wrap } from "comlink";

export class Stopped extends Error {
  constructor() {
    super("Stopped.");
  }
}

/** A worker that starts on its first call, and can be stopped in the middle of one. */
export class WorkerClient<Api> {
  private running?: { worker: Worker; api: Remote<Api> };
  private readonly pending = new Set<(reason: Error) => void>();

  constructor(private readonly createWorker: () => Worker) {}

  call<Answer>(request: (api: Remote<Api>) => Promise<Answer>): Promise<Answer> {
    const { api } = (this.running ??= this.start());
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      void request(api)
        .then(resolve, reject)
        .finally(() => this.pending.delete(reject));
    });
  }

  /** Rejects the calls under way. An idle worker stays, with all that it has loaded. */
  interrupt(): void {
    if (this.pending.size > 0) this.stop();
  }

  stop(reason: Error = new Stopped()): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const reject of this.pending) reject(reason);
    this.pending.clear();
  }

  private start() {
    const worker = this.createWorker();
    worker.addEventListener("error", ({ message }) => {
      this.stop(new Error(message || "A part of the playground failed to load."));
    });
    return { worker, api: wrap<Api>(worker) };
  }
}
