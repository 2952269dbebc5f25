// Everything that depends on asc's internals. They differ by release:
//
//   release     pipeline to replace         hands out code through
//   0.23+       program.module.optimize     emitBinary, emitStackIR, emitText
//   0.20-0.22   compiler.module.optimize    the same
//   0.18-0.19   module.optimize             the same
//   0.17        module.optimize             toBinary, toText
//   0.9         module.runPasses(its list)  toBinary, toText

import { expectHandOver } from "#host";
import { WhittleError } from "../error.js";
import type { Level } from "../options.js";
import type { Binaryen } from "./binaryen.js";

export interface AscOptions {
  optimizeLevelHint: number;
  shrinkLevelHint: number;
  features: number;
  sourceMap: boolean;
  lowMemoryLimit?: number;
  /** From 0.19 on. asc never sets it, and passes the flag to `optimize` instead. */
  zeroFilledMemory?: boolean;
  bundleMinorVersion?: number;
  globalAliases: Map<string, string> | null;
}

interface Optimizable {
  optimize(
    optimizeLevel: number,
    shrinkLevel: number,
    debugInfo: boolean,
    zeroFilled?: boolean,
  ): void;
}

export interface AscProgram {
  options?: AscOptions;
  module?: Optimizable;
}

export interface AscModule extends Optimizable {
  runPasses(passes: string[]): void;
  getFeatures(): number;
  emitBinary?(sourceMapUrl: string | null): { binary: Uint8Array; sourceMap: string };
  toBinary?(sourceMapUrl: string | null): { output: Uint8Array; sourceMap: string | null };
  getDebugInfo?(): boolean;
  setDebugInfo?(on: boolean): void;
}

/** What asc puts on a transform. */
export interface AscContext {
  program: AscProgram;
  /** From 0.27 on. */
  binaryen?: Binaryen;
  baseDir: string;
  stderr: { write(text: string): unknown };
  writeFile: (name: string, contents: string, baseDir: string) => unknown;
}

export interface Code {
  binary: Uint8Array;
  sourceMap?: string;
}

/** What takes the place of Binaryen's pipeline. */
export interface Pipeline {
  /** Called once, and again for each round of --converge. */
  optimize(readModule: () => Code, keepNames: boolean, zeroFilledMemory: boolean): void;
  /** Called after `optimize` with --runPasses; `runInPlace` applies them to asc's own module. */
  runPasses(passes: string[], readModule: () => Code, runInPlace: () => void): void;
  emit(sourceMapUrl: string | undefined): Code;
  print(): string;
}

// The bits of asc's `Feature`, lowest first, in wasm-opt's spelling.
const FEATURES = [
  ...["sign-ext", "mutable-globals", "nontrapping-float-to-int", "bulk-memory", "simd", "threads"],
  ...["exception-handling", "tail-call", "reference-types", "multivalue", "gc", "memory64"],
  ...["relaxed-simd", "extended-const"],
];
const FEATURES_OF_0_20 = FEATURES.flatMap((name) =>
  name === "memory64" ? [name, "function-references"] : name,
);

function unsupported(message: string): WhittleError {
  return new WhittleError("unsupported", message);
}

export function optionsOf({ options }: AscProgram): AscOptions {
  if (typeof options?.optimizeLevelHint === "number") return options;
  throw unsupported(
    "Whittle cannot reach the options of this asc. It does not work with --wasm, which hides " +
      "them, and is tested with asc 0.9 and 0.17 to 0.28.",
  );
}

/** The level that asc's flags ask for, if they ask for optimization at all. */
export function levelOf({ optimizeLevelHint, shrinkLevelHint }: AscOptions): Level | undefined {
  if (shrinkLevelHint > 1) return "Oz";
  if (shrinkLevelHint > 0) return optimizeLevelHint > 1 ? "O3s" : "Os";
  // asc's -O1 inlines, and without that each use of a field is a call.
  return ([undefined, "O3s", "O2", "O3"] as const)[optimizeLevelHint];
}

export function featuresOf({ features, bundleMinorVersion }: AscOptions): string[] {
  const names = bundleMinorVersion === 20 ? FEATURES_OF_0_20 : FEATURES;
  if (features >>> names.length !== 0) {
    throw unsupported(
      "Whittle reads WebAssembly 3.0, so it cannot work with --enable stringref or " +
        "shared-everything.",
    );
  }
  return names.filter((_, bit) => (features >>> bit) & 1);
}

/** Removes `--use NAME=value` from the build, and returns its value. */
export function takeAlias({ globalAliases }: AscOptions, name: string): string | undefined {
  const value = globalAliases?.get(name);
  globalAliases?.delete(name);
  return value;
}

/**
 * Gives a program the `module` that it has from 0.23 on. Before, only the compiler holds it, and no
 * transform is shown the compiler. Both classes have one base, where a setter sees the assignment.
 */
export function exposeModule(program: AscProgram): void {
  const minor = program.options?.bundleMinorVersion ?? 0;
  if (minor < 20 || minor > 22) return;
  const base = Object.getPrototypeOf(Object.getPrototypeOf(program)) as object;
  Object.defineProperty(base, "module", {
    configurable: true,
    set(this: { program?: AscProgram }, value: Optimizable) {
      const field = { value, writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, "module", field);
      if (this.program) Object.defineProperty(this.program, "module", field);
    },
  });
}

/** Returns a function that encodes asc's module as it is then, with names. */
function moduleReader(module: AscModule, options: AscOptions, enableNames: () => void): () => Code {
  const [emitBinary, toBinary] = [module.emitBinary?.bind(module), module.toBinary?.bind(module)];
  return () => {
    enableNames();
    const url = options.sourceMap ? "map" : null;
    const restore = expectHandOver();
    let emitted;
    try {
      emitted = emitBinary?.(url) ?? toBinary?.(url);
    } finally {
      restore();
    }
    if (!emitted) throw unsupported("This release of asc has no way to hand its module over");
    const binary = "binary" in emitted ? emitted.binary : emitted.output;
    return { binary, sourceMap: url ? (emitted.sourceMap ?? undefined) : undefined };
  };
}

function replaceOutput(module: AscModule, pipeline: Pipeline): void {
  const print = () => pipeline.print();
  const refuseJavaScript = () => {
    throw unsupported("Whittle cannot write asm.js. Run wasm2js on the .wasm file instead.");
  };
  Object.assign(module, {
    emitBinary(url?: string | null) {
      const { binary, sourceMap = "" } = pipeline.emit(url ?? undefined);
      return url === undefined ? binary : { binary, sourceMap };
    },
    toBinary(url?: string | null) {
      const { binary, sourceMap = null } = pipeline.emit(url ?? undefined);
      return { output: binary, sourceMap };
    },
    emitStackIR: print,
    emitText: print,
    toText: print,
    emitAsmjs: refuseJavaScript,
    toAsmjs: refuseJavaScript,
  });
}

/**
 * Fails a build that gets to its output without Whittle, whose run replaces these methods. Other
 * transforms may encode the module too, but only asc does so with a map's URL or null, after passes.
 */
function forbidStockOutput(module: AscModule, isPastPasses: () => boolean): void {
  const method = "emitBinary" in module ? "emitBinary" : "toBinary";
  const encode = module[method]?.bind(module);
  const guarded = (url?: string | null) => {
    if (url === undefined || !isPastPasses()) return encode?.(url as string | null);
    const error = unsupported(
      "asc never ran Whittle. Give asc itself a flag such as -O3, and check that no other " +
        "transform replaces its optimizer. Whittle is tested with asc 0.9 and 0.17 to 0.28.",
    );
    throw Object.assign(error, { stack: `whittle: ${error.message}` });
  };
  Object.assign(module, { [method]: guarded });
}

/** asc 0.9 runs its own list, which ends two after this pass, and --runPasses in one call. */
function splitUserPasses(passes: string[]): string[] {
  const packing = passes.indexOf("memory-packing");
  return packing < 0 ? passes : passes.slice(packing + 2);
}

/** Makes asc run `pipeline` at the moment when it would have run Binaryen's. */
export function replacePipeline(context: AscContext, module: AscModule, pipeline: Pipeline): void {
  const owner = context.program.module ?? module;
  const options = optionsOf(context.program);
  // In 0.9, `optimize` takes a function rather than levels, and the command line never calls it.
  const hasOptimizeStep = "emitBinary" in module || owner.optimize.length >= 2;
  const ascOptimize = owner.optimize.bind(owner);
  const ascRunPasses = module.runPasses.bind(module);
  const readModule = moduleReader(module, options, () => {
    // At level 0, `optimize` runs no pass, and only sets Binaryen's switches.
    if (hasOptimizeStep) ascOptimize(0, 0, true);
    else module.setDebugInfo?.(true);
  });

  const optimize = (keepNames: boolean, zeroFilledMemory = false) => {
    pipeline.optimize(readModule, keepNames, zeroFilledMemory);
    replaceOutput(module, pipeline);
  };
  const runUserPasses = (passes: string[]) => {
    if (passes.length === 0) return;
    context.binaryen?.setOptimizeLevel(options.optimizeLevelHint);
    pipeline.runPasses(passes, readModule, () => {
      ascRunPasses(passes);
    });
  };

  // 0.9 calls `runPasses` only if it has some to run.
  let isPastPasses = !hasOptimizeStep;
  forbidStockOutput(module, () => isPastPasses);
  if (hasOptimizeStep) {
    module.runPasses = (passes) => {
      isPastPasses = true;
      ascRunPasses(passes);
    };
    owner.optimize = (_optimizeLevel, _shrinkLevel, debugInfo, zeroFilled) => {
      // In a release without --zeroFilledMemory, the last argument means something else.
      optimize(debugInfo, "zeroFilledMemory" in options && zeroFilled);
      module.runPasses = runUserPasses;
    };
    return;
  }
  module.runPasses = (passes) => {
    if (passes.length === 1 && passes[0]?.startsWith("trap-mode-")) {
      ascRunPasses(passes);
      return;
    }
    optimize(Boolean(module.getDebugInfo?.()));
    runUserPasses(splitUserPasses(passes));
  };
}
