// The runner is a worker that optimizes on behalf of the API. It leaves the caller's event loop free,
// can be stopped at any point, and gives all its memory back when it ends. That includes the shared
// memory of its threads, which an engine does not count when it decides to collect garbage.

import type { ErrorCode, ErrorDetails } from "../error.js";
import type { Source } from "../input.js";
import type { Progress } from "../options.js";
import type { Result } from "../result.js";

export interface Job {
  source: Source;
  /** The options as JSON, which leaves out the callback and the signal. */
  options: string;
}

export type Message =
  | { kind: "started" }
  | { kind: "progress"; progress: Progress }
  | { kind: "result"; result: Result }
  | { kind: "refusal"; code: ErrorCode; message: string; details: ErrorDetails };

/** Is given undefined once the worker has died, or could not start. */
export type Listener = (message: Message | undefined) => void;

/** The caller's end of a runner. */
export interface Runner {
  /** Keeps the process alive until `rest` or `stop`. */
  send(job: Job, listener: Listener): void;
  /** Blocks until there is something for the listener. Only a host that `canBlock` has it. */
  waitForMessage?(hasStarted: boolean): void;
  /** Stops the runner after this time, unless it is sent another job. */
  rest(milliseconds: number, onStop: () => void): void;
  stop(): void;
}
