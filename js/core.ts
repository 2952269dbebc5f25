// Calls into the wasm core: picks an instance, translates replies, and replaces a broken instance.

import type { Bindings, ProgressHandler, Reply } from "#core";
import { reserveCores, startCore } from "#host";
import { type ErrorCode, type ErrorDetails, messageOf, WhittleError } from "./error.js";
import type { Options } from "./options.js";
import type { Result } from "./result.js";
import { librarySourcesOf, readSourceMap, type SourceMap, sourceNamer } from "./source-map.js";
import { endPool, keepPool, takePool, threadCount } from "./threads.js";

// Wasm memory never shrinks, so an instance that has seen this much input is not kept.
const MAX_KEPT_INPUT_BYTES = 4_000_000;

type Outcome = Pick<Result, "report" | "warnings" | "dumps">;
type Refusal = ErrorDetails & { code: ErrorCode; message: string };

let single: Bindings | undefined;
/** Instances that stopped at an arbitrary point, or whose memory is full. */
const spoiled = new WeakSet<Bindings>();

export function singleThreaded(): Bindings {
  return (single ??= startCore());
}

function spoil(bindings: Bindings): void {
  spoiled.add(bindings);
  if (bindings === single) single = undefined;
}

function call<T extends Pick<Reply, "json">>(
  bindings: Bindings,
  action: () => T,
  map?: SourceMap,
): T & Outcome {
  let reply: T;
  try {
    reply = action();
  } catch (error) {
    spoil(bindings);
    throw new WhittleError("internal", `Whittle failed: ${messageOf(error)}`, { cause: error });
  }
  const { error, ...outcome } = JSON.parse(
    reply.json ?? "{}",
    map && sourceNamer(map),
  ) as Outcome & { error?: Refusal };
  if (!error) return { ...reply, ...outcome };
  if (error.code === "out-of-memory") spoil(bindings);
  throw new WhittleError(error.code, error.message, error);
}

/** What cancels a run goes round the core, which must stop its threads before it unwinds. */
function runCancellably<T>(options: Options, run: (onProgress: ProgressHandler) => T): T {
  const thrown: unknown[] = [];
  try {
    return run((stage, fraction) => {
      try {
        options.onProgress?.({ stage, fraction });
        options.signal?.throwIfAborted();
      } catch (error) {
        thrown.push(error);
      }
      return thrown.length === 0;
    });
  } catch (error) {
    throw thrown.length > 0 ? thrown[0] : error;
  }
}

function optimizeOnce(bindings: Bindings, input: Uint8Array, options: Options): Result {
  const map = options.sourceMap === undefined ? undefined : readSourceMap(options.sourceMap);
  const reply = runCancellably(options, (onProgress) => {
    const librarySources = map && librarySourcesOf(map);
    const request = { ...options, mappings: map?.mappings, librarySources, onProgress };
    return call(bindings, () => bindings.optimize(input, request), map);
  });

  const { binary, report, warnings, dumps, text, mappings } = reply;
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

/** Optimizes with checked options, on as many threads as the host can give now. */
export function optimizeBytes(input: Uint8Array, options: Options): Result {
  const wanted = threadCount(input, options);
  const pool = takePool(wanted);
  const threads = pool ? wanted : 1;
  const releaseCores = reserveCores(threads);
  try {
    return optimizeOn(pool?.bindings ?? singleThreaded(), input, { ...options, threads });
  } finally {
    releaseCores();
    if (pool) (spoiled.has(pool.bindings) ? endPool : keepPool)(pool);
    if (input.length > MAX_KEPT_INPUT_BYTES) single = undefined;
  }
}

export function validateBytes(input: Uint8Array): void {
  const bindings = singleThreaded();
  call(bindings, () => bindings.validate(input));
}
