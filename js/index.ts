// The public API. docs/api.md describes it.

import { prepareCore } from "#host";
import { assembleText, type Binaryen, loadBinaryen } from "./binaryen.js";
import { optimizeBytes, singleThreaded, validateBytes } from "./core.js";
import { WhittleError } from "./error.js";
import { type Input, readInput } from "./input.js";
import { checkLevel, checkOptions, type Level, type Options } from "./options.js";
import type { PassDescription, Result } from "./result.js";
import { hasPool, preparePool, threadCount } from "./threads.js";

export type { BinaryenModule } from "./binaryen.js";
export { type ErrorCode, WhittleError } from "./error.js";
export { describeUnexamined, formatExplanation, formatStats } from "./format.js";
export type { Input } from "./input.js";
export type { Level, Options, Progress } from "./options.js";
export type * from "./result.js";

/** The API's calls, synchronous. */
export interface Optimizer {
  optimize(input: Input, options?: Options): Result;
  validate(input: Input): void;
  listPasses(): PassDescription[];
  listSchedule(level?: Level): string[];
}

async function toBinary(input: Input): Promise<Uint8Array> {
  const module = readInput(input);
  return typeof module === "string" ? assembleText(await loadBinaryen(), module) : module;
}

function toBinaryNow(input: Input, binaryen: Binaryen | undefined): Uint8Array {
  const module = readInput(input);
  if (typeof module !== "string") return module;
  if (binaryen) return assembleText(binaryen, module);
  throw new WhittleError("bad-option", "To read text, call createOptimizer({ textInput: true })");
}

/** Optimizes a module. Rejects with a WhittleError. */
export async function optimize(input: Input, options: Options = {}): Promise<Result> {
  checkOptions(options);
  const binary = await toBinary(input);
  const threads = threadCount(binary, options);
  await preparePool(threads);
  if (!hasPool(threads)) await prepareCore();
  return optimizeBytes(binary, options);
}

/** Resolves if the module is valid, and otherwise rejects with a WhittleError that says why. */
export async function validate(input: Input): Promise<void> {
  const binary = await toBinary(input);
  await prepareCore();
  validateBytes(binary);
}

/** Every pass that `passes`, `skip` and `dump` can name. */
export async function listPasses(): Promise<PassDescription[]> {
  return (await createOptimizer()).listPasses();
}

/** The passes that a level runs, in order. */
export async function listSchedule(level?: Level): Promise<string[]> {
  return (await createOptimizer()).listSchedule(level);
}

/** Loads the core. With `textInput` it loads Binaryen too, so that the calls can take text. */
export async function createOptimizer({ textInput = false } = {}): Promise<Optimizer> {
  const [binaryen] = await Promise.all([textInput ? loadBinaryen() : undefined, prepareCore()]);
  return {
    optimize(input, options = {}) {
      checkOptions(options);
      return optimizeBytes(toBinaryNow(input, binaryen), options);
    },
    validate(input) {
      validateBytes(toBinaryNow(input, binaryen));
    },
    listPasses: () => singleThreaded().listPasses(),
    listSchedule(level = "O3") {
      checkLevel(level);
      return singleThreaded().listSchedule(level);
    },
  };
}
