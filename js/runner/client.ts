// Decides whether a call runs here or in the runner, and keeps one runner from call to call.

import { canBlock, startRunner } from "#host";
import { WhittleError } from "../error.js";
import type { Source } from "../input.js";
import type { Options } from "../options.js";
import type { Result } from "../result.js";
import { optimizeHere, prepareFor } from "../run.js";
import { threadCount } from "../threads.js";
import type { Message, Runner } from "./protocol.js";

// A smaller input is done in little more time than a worker takes to start.
const LARGE_INPUT_BYTES = 256_000;
const IDLE_MS = 5_000;

/** "unavailable" means that no worker could be started. */
type Ending = { result: Result } | { thrown: unknown } | { unavailable: true };

let idle: Runner | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** One job in a runner, from sending it to its ending. */
class Call {
  ending?: Ending;
  private hasStarted = false;

  constructor(
    private readonly runner: Runner,
    private readonly options: Options,
    private readonly onEnd?: (ending: Ending) => void,
  ) {}

  start(source: Source): void {
    const { signal } = this.options;
    signal?.addEventListener("abort", this.abort);
    // A view would be cloned with the whole of its buffer.
    const own = typeof source === "string" ? source : source.slice();
    const options = JSON.stringify({ ...this.options, signal: undefined });
    this.runner.send({ source: own, options }, (message) => {
      if (!this.ending) this.receive(message);
    });
  }

  block(): Ending {
    while (!this.ending) this.runner.waitForMessage?.(this.hasStarted);
    return this.ending;
  }

  private readonly abort = (): void => {
    this.end({ thrown: this.options.signal?.reason }, false);
  };

  private receive(message: Message | undefined): void {
    switch (message?.kind) {
      case "started":
        this.hasStarted = true;
        return;
      case "progress":
        try {
          this.options.onProgress?.(message.progress);
        } catch (thrown) {
          this.end({ thrown }, false);
        }
        return;
      case "result":
        this.end({ result: message.result }, true);
        return;
      case "refusal": {
        const { code, details } = message;
        const isSpoiled = code === "out-of-memory" || code === "internal";
        // A bundler may have put the core where only the calling thread finds it.
        if (code === "missing-file") this.end({ unavailable: true }, false);
        else this.end({ thrown: new WhittleError(code, message.message, details) }, !isSpoiled);
        return;
      }
      case undefined: {
        const thrown = new WhittleError("internal", "Whittle's worker ended during the run");
        this.end(this.hasStarted ? { thrown } : { unavailable: true }, false);
      }
    }
  }

  private end(ending: Ending, keepsRunner: boolean): void {
    if (this.ending) return;
    this.ending = ending;
    this.options.signal?.removeEventListener("abort", this.abort);
    if (keepsRunner && !idle) {
      idle = this.runner;
      idle.rest(IDLE_MS, () => {
        if (idle === this.runner) idle = undefined;
      });
    } else {
      this.runner.stop();
    }
    this.onEnd?.(ending);
  }
}

function takeRunner(): Runner | undefined {
  const runner = idle ?? startRunner();
  idle = undefined;
  return runner;
}

function conclude(ending: Ending, source: Source, options: Options): Result {
  if ("thrown" in ending) throw ending.thrown;
  if ("unavailable" in ending) return optimizeHere(source, { ...options, threads: 1 });
  return ending.result;
}

/** Waits its turn, so that calls made together share one runner and its memory. */
function enqueue(source: Source, options: Options): Promise<Ending> {
  const { signal } = options;
  return new Promise((resolve) => {
    const leave = () => {
      resolve({ thrown: signal?.reason });
    };
    signal?.addEventListener("abort", leave);
    const run = (done: (ending: Ending) => void) => {
      signal?.removeEventListener("abort", leave);
      signal?.throwIfAborted();
      const runner = takeRunner();
      if (runner) new Call(runner, options, done).start(source);
      else done({ unavailable: true });
    };
    queue = queue
      .then(() => new Promise(run))
      .then(resolve, (thrown: unknown) => {
        resolve({ thrown });
      });
  });
}

export async function optimizeAsync(source: Source, options: Options): Promise<Result> {
  options.signal?.throwIfAborted();
  if (source.length < LARGE_INPUT_BYTES && threadCount(source, options) === 1) {
    await prepareFor(source);
    return optimizeHere(source, options);
  }
  const ending = await enqueue(source, options);
  if ("unavailable" in ending) await prepareFor(source);
  return conclude(ending, source, options);
}

/** Uses the runner only for its memory's sake: for threads, on an input that could fill it. */
export function optimizeSync(source: Source, options: Options): Result {
  options.signal?.throwIfAborted();
  const needsRunner = source.length >= LARGE_INPUT_BYTES && threadCount(source, options) > 1;
  if (!needsRunner || !canBlock) return optimizeHere(source, options);
  const runner = takeRunner();
  const call = runner && new Call(runner, options);
  call?.start(source);
  return conclude(call?.block() ?? { unavailable: true }, source, options);
}
