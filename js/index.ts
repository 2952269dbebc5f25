// The public API. docs/api.md describes it.

import { prepareAssembler, prepareCore } from "#host";
import { singleThreaded } from "./core.js";
import { WhittleError } from "./error.js";
import { type Input, readInput, type Source } from "./input.js";
import { checkLevel, checkOptions, type Level, type Options } from "./options.js";
import type { PassDescription, Result } from "./result.js";
import { prepareFor, validateHere } from "./run.js";
import { optimizeAsync, optimizeSync } from "./runner/client.js";

export { type ErrorCode, WhittleError } from "./error.js";
export { describeUnexamined, formatExplanation, formatStats } from "./format.js";
export type { BinaryenModule, Input } from "./input.js";
export type { Level, Options, Progress } from "./options.js";
export type * from "./result.js";

/** The API's calls, synchronous. */
export interface Optimizer {
  optimize(input: Input, options?: Options): Result;
  validate(input: Input): void;
  listPasses(): PassDescription[];
  listSchedule(level?: Level): string[];
}

/** Optimizes a module. Rejects with a WhittleError. */
export async function optimize(input: Input, options: Options = {}): Promise<Result> {
  checkOptions(options);
  return optimizeAsync(readInput(input), options);
}

/** Resolves if the module is valid, and otherwise rejects with a WhittleError that says why. */
export async function validate(input: Input): Promise<void> {
  const source = readInput(input);
  await prepareFor(source);
  validateHere(source);
}

/** Every pass that `passes`, `skip` and `dump` can name. */
export async function listPasses(): Promise<PassDescription[]> {
  return (await createOptimizer()).listPasses();
}

/** The passes that a level runs, in order. */
export async function listSchedule(level?: Level): Promise<string[]> {
  return (await createOptimizer()).listSchedule(level);
}

/** Loads the core. With `textInput` it loads the assembler too, so that the calls can take text. */
export async function createOptimizer({ textInput = false } = {}): Promise<Optimizer> {
  await Promise.all([prepareCore(), textInput ? prepareAssembler() : undefined]);
  const read = (input: Input): Source => {
    const source = readInput(input);
    if (textInput || typeof source !== "string") return source;
    throw new WhittleError("bad-option", "To read text, call createOptimizer({ textInput: true })");
  };
  return {
    optimize(input, options = {}) {
      checkOptions(options);
      return optimizeSync(read(input), options);
    },
    validate(input) {
      validateHere(read(input));
    },
    listPasses: () => singleThreaded().listPasses(),
    listSchedule(level = "O3") {
      checkLevel(level);
      return singleThreaded().listSchedule(level);
    },
  };
}
