// Binaryen is a peer dependency. It parses text and runs asc's --runPasses, and nothing else.

import { messageOf, WhittleError } from "./error.js";

/** The part of `binaryen.Module` that the API needs. */
export interface BinaryenModule {
  emitBinary(): Uint8Array;
}

interface OwnedModule extends BinaryenModule {
  setFeatures(features: number): void;
  runPasses(passes: string[]): void;
  dispose(): void;
}

export interface Binaryen {
  Features: Partial<Record<string, number>>;
  parseText(text: string, features: number): OwnedModule;
  readBinary(binary: Uint8Array, features: number): OwnedModule;
  readBinaryWithFeatures?(binary: Uint8Array, features: number): OwnedModule;
  setOptimizeLevel(level: number): void;
  getDebugInfo(): boolean;
  setDebugInfo(on: boolean): void;
}

// With every feature on, Binaryen would write proposals that no engine has yet.
const STANDARD_FEATURES = [
  ...["MutableGlobals", "SignExt", "NontrappingFPToInt", "Multivalue", "ReferenceTypes"],
  ...["BulkMemory", "BulkMemoryOpt", "CallIndirectOverlong", "SIMD128", "RelaxedSIMD", "Atomics"],
  ...["ExceptionHandling", "TailCall", "GC", "Memory64", "MultiMemory", "ExtendedConst"],
];

export async function loadBinaryen(): Promise<Binaryen> {
  try {
    return (await import("binaryen")).default as unknown as Binaryen;
  } catch (cause) {
    const message = 'Reading the text format needs the package "binaryen". Install it.';
    throw new WhittleError("unsupported", message, { cause });
  }
}

/** Encodes a module with its names, and frees it. */
function finish(binaryen: Binaryen, module: OwnedModule): Uint8Array {
  const hadNames = binaryen.getDebugInfo();
  try {
    binaryen.setDebugInfo(true);
    return module.emitBinary();
  } finally {
    binaryen.setDebugInfo(hadNames);
    module.dispose();
  }
}

export function assembleText(binaryen: Binaryen, text: string): Uint8Array {
  const features = STANDARD_FEATURES.reduce((all, name) => all | (binaryen.Features[name] ?? 0), 0);
  try {
    const module = binaryen.parseText(text, features);
    module.setFeatures(features);
    return finish(binaryen, module);
  } catch (cause) {
    const message = `The text does not parse: ${messageOf(cause).trim()}`;
    throw new WhittleError("malformed", message, { cause });
  }
}

export function runBinaryenPasses(
  binaryen: Binaryen,
  binary: Uint8Array,
  features: number,
  passes: string[],
): Uint8Array {
  const module =
    binaryen.readBinaryWithFeatures?.(binary, features) ?? binaryen.readBinary(binary, features);
  module.setFeatures(features);
  module.runPasses(passes);
  return finish(binaryen, module);
}
