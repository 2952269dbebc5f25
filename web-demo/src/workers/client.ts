import { type Remote, wrap } from "comlink";

export class Stopped extends Error {
  constructor() {
    super("Stopped.");
  }
}

/** A worker that starts on its first call, and can be stopped in the middle of one. */
export class WorkerClient<Api> {
  private running?: { worker: Worker; api: Remote<Api>; hasFailed?: boolean };
  private readonly pending = new Set<(reason: Error) => void>();

  constructor(private readonly createWorker: () => Worker) {}

  call<Answer>(request: (api: Remote<Api>) => Promise<Answer>): Promise<Answer> {
    // A worker remembers an import that it failed to fetch, so only a new one can try again.
    if (this.running?.hasFailed && this.pending.size === 0) this.stop();
    const running = (this.running ??= this.start());
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      const answer = request(running.api).finally(() => this.pending.delete(reject));
      answer.catch(() => (running.hasFailed = true));
      answer.then(resolve, reject);
    });
  }

  /** For a view that needs only its newest answer. */
  callInstead<Answer>(request: (api: Remote<Api>) => Promise<Answer>): Promise<Answer> {
    this.interrupt();
    return this.call(request);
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

  private start(): NonNullable<typeof this.running> {
    const worker = this.createWorker();
    worker.addEventListener("error", ({ message }) => {
      this.stop(new Error(message || "A part of the playground failed to load."));
    });
    return { worker, api: wrap<Api>(worker) };
  }
}
