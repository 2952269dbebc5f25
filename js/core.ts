// Calls into the wasm core: picks an instance, translates replies, and replaces a broken instance.

import type { Bindings, Reply } from "#core";
import { availableThreads, reserveCores, startCore, startThreadsNow } from "#host";
import { type ErrorCode, type ErrorDetails, messageOf, WhittleError } from "./error.js";
import type { Options } from "./options.js";
import type { Remark, Result } from "./result.js";
import { readSourceMap, type SourceMap } from "./source-map.js";

// Below this, the engine's compiler makes as good a use of the other cores as threads would.
const MIN_THREADED_BYTES = 1_000_000;
// A thread takes about as long to start as this much input takes to optimize, several times over.
const BYTES_PER_THREAD = 150_000;
const MAX_DEFAULT_THREADS = 16;
// Wasm memory never shrinks, so an instance that has seen this much input is not kept.
const MAX_KEPT_INPUT_BYTES = 4_000_000;

type CoreRemark = Remark & { source?: number; line?: number; column?: number };
type Outcome = Pick<Result, "report" | "warnings" | "dumps">;
type Refusal = ErrorDetails & { code: ErrorCode; message: string };

/** Carries what `onProgress` threw through the core. */
class Cancellation extends Error {}

let single: Bindings | undefined;

export function singleThreaded(): Bindings {
  return (single ??= startCore());
}

export function threadCount(input: Uint8Array, { threads, level }: Options): number {
  if (threads !== undefined) return threads;
  if (level === "O0" || level === "O1" || input.length < MIN_THREADED_BYTES) return 1;
  const repaid = Math.floor(input.length / BYTES_PER_THREAD);
  return Math.min(repaid, availableThreads(), MAX_DEFAULT_THREADS);
}

function call<T extends Pick<Reply, "json">>(action: () => T): T & Outcome {
  let reply: T;
  try {
    reply = action();
  } catch (error) {
    // The instance stopped at an arbitrary point, so its heap cannot be trusted.
    single = undefined;
    if (error instanceof Cancellation) throw error.cause;
    throw new WhittleError("internal", `Whittle failed: ${messageOf(error)}`, { cause: error });
  }
  const { error, ...outcome } = JSON.parse(reply.json ?? "{}") as Outcome & { error?: Refusal };
  if (!error) return { ...reply, ...outcome };
  if (error.code === "out-of-memory") single = undefined;
  throw new WhittleError(error.code, error.message, error);
}

function locate(remark: CoreRemark, map: SourceMap | undefined): Remark {
  const { source: index, line = 0, column = 0, ...rest } = remark;
  const source = index === undefined ? undefined : map?.sources[index];
  if (source === undefined) return rest;
  return { ...rest, location: { source, line: line + 1, column: column + 1 } };
}

function optimizeOnce(bindings: Bindings, input: Uint8Array, options: Options): Result {
  const map = options.sourceMap === undefined ? undefined : readSourceMap(options.sourceMap);
  const onProgress = (stage: string, fraction: number) => {
    try {
      options.onProgress?.({ stage, fraction });
    } catch (cause) {
      throw new Cancellation("Cancelled", { cause });
    }
  };
  const request = { ...options, mappings: map?.mappings, onProgress };
  const reply = call(() => bindings.optimize(input, request));

  const { binary, report, warnings, dumps, text, mappings } = reply;
  for (const entry of report.functions) {
    entry.remarks = entry.remarks.map((remark) => locate(remark, map));
  }
  const result: Result = { binary, report, warnings, dumps };
  if (map) result.sourceMap = JSON.stringify({ ...map, mappings });
  if (options.text) result.text = text;
  return result;
}

/** `next` if it is smaller. The report stays that of the first round, which saw the user's code. */
export function keepSmaller(result: Result, next: Result): Result {
  if (next.binary.length >= result.binary.length) return result;
  return { ...next, report: result.report, warnings: result.warnings, dumps: result.dumps };
}

function optimizeOn(bindings: Bindings, input: Uint8Array, options: Options): Result {
  let result = optimizeOnce(bindings, input, options);
  while (options.converge) {
    const next = optimizeOnce(bindings, result.binary, { ...options, sourceMap: result.sourceMap });
    const smaller = keepSmaller(result, next);
    if (smaller === result) break;
    result = smaller;
  }
  return result;
}

/**
 * Optimizes with checked options. `started` is an instance with `threadCount` threads, for hosts
 * that cannot start one synchronously. Threads end with the run, so the process can exit.
 */
export function optimizeBytes(input: Uint8Array, options: Options, started?: Bindings): Result {
  const threads = threadCount(input, options);
  const threaded = started ?? (threads > 1 ? startThreadsNow(threads) : undefined);
  const releaseCores = reserveCores(threaded ? threads : 1);
  try {
    if (threaded) return optimizeOn(threaded, input, { ...options, threads });
    return optimizeOn(singleThreaded(), input, { ...options, threads: 1 });
  } finally {
    releaseCores();
    threaded?.PThread?.terminateAllThreads();
    if (input.length > MAX_KEPT_INPUT_BYTES) single = undefined;
  }
}

export function validateBytes(input: Uint8Array): void {
  call(() => singleThreaded().validate(input));
}
