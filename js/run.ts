// Runs on the calling thread, for any kind of input: a module or a component, as bytes or as text.

import { prepareAssembler, prepareCore } from "#host";
import { isComponent, mapCoreModules, optimizeComponent } from "./component.js";
import { optimizeBytes, validateBytes } from "./core.js";
import { WhittleError } from "./error.js";
import type { Source } from "./input.js";
import type { Options } from "./options.js";
import type { Result } from "./result.js";
import { assemble } from "./text/assembler.js";
import { placeInText } from "./text/locate.js";

/** Loads what the calls below need for this input. */
export async function prepareFor(source: Source): Promise<void> {
  await Promise.all([prepareCore(), typeof source === "string" ? prepareAssembler() : undefined]);
}

function withBinary<T>(source: Source, use: (binary: Uint8Array) => T): T {
  if (typeof source !== "string") return use(source);
  const binary = assemble(source);
  try {
    return use(binary);
  } catch (error) {
    const hasPlace = error instanceof WhittleError && !isComponent(binary);
    throw hasPlace ? placeInText(source, binary, error) : error;
  }
}

/** The options must have been checked. */
export function optimizeHere(source: Source, options: Options): Result {
  options.signal?.throwIfAborted();
  return withBinary(source, (binary) =>
    isComponent(binary)
      ? optimizeComponent(binary, options, optimizeBytes)
      : optimizeBytes(binary, options),
  );
}

export function validateHere(source: Source): void {
  const validated = (module: Uint8Array) => {
    validateBytes(module);
    return module;
  };
  withBinary(source, (binary) =>
    isComponent(binary) ? mapCoreModules(binary, validated) : validated(binary),
  );
}
