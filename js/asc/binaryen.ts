// asc's own copy of Binaryen, which runs its --runPasses.

interface OwnedModule {
  emitBinary(): Uint8Array;
  setFeatures(features: number): void;
  runPasses(passes: string[]): void;
  dispose(): void;
}

export interface Binaryen {
  readBinary(binary: Uint8Array, features: number): OwnedModule;
  readBinaryWithFeatures?(binary: Uint8Array, features: number): OwnedModule;
  setOptimizeLevel(level: number): void;
  getDebugInfo(): boolean;
  setDebugInfo(on: boolean): void;
}

/** The result has its names. */
export function runBinaryenPasses(
  binaryen: Binaryen,
  binary: Uint8Array,
  features: number,
  passes: string[],
): Uint8Array {
  const module =
    binaryen.readBinaryWithFeatures?.(binary, features) ?? binaryen.readBinary(binary, features);
  const hadNames = binaryen.getDebugInfo();
  try {
    module.setFeatures(features);
    module.runPasses(passes);
    binaryen.setDebugInfo(true);
    return module.emitBinary();
  } finally {
    binaryen.setDebugInfo(hadNames);
    module.dispose();
  }
}
