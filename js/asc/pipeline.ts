// One build's trip through Whittle.

import { expectOneRun, isOwnProcess } from "#host";
import { keepSmaller, optimizeBytes } from "../core.js";
import type { Options } from "../options.js";
import type { Result } from "../result.js";
import { optimizeSync } from "../runner/client.js";
import { withoutNames, withSourceMapUrl } from "../sections.js";
import type { Code, Pipeline } from "./adapter.js";
import { type Binaryen, runBinaryenPasses } from "./binaryen.js";

export interface PipelineSetup {
  options: Options;
  /** Binaryen and its feature bits, where asc shares them. */
  binaryen?: Binaryen;
  binaryenFeatures: number;
  writesSourceMap: boolean;
  onResult: (result: Result) => void;
  warn: (message: string) => void;
}

export class WhittlePipeline implements Pipeline {
  private result?: Result;
  private keepNames = false;

  constructor(private readonly setup: PipelineSetup) {}

  optimize(readModule: () => Code, keepNames: boolean, zeroFilledMemory: boolean): void {
    const { onResult } = this.setup;
    const options = { zeroFilledMemory, ...this.setup.options };
    if (this.result) {
      this.result = keepSmaller(this.result, this.run(this.result, options));
      return;
    }
    this.keepNames = options.debugNames ?? keepNames;
    this.result = this.run(readModule(), options);
    onResult(this.result);
  }

  // As in asc, these run on optimized code. What they make of it may no longer follow the
  // runtime's conventions, so only the passes on stack code come after them.
  runPasses(passes: string[], readModule: () => Code, runInPlace: () => void): void {
    const { binaryen, binaryenFeatures, options, writesSourceMap, warn } = this.setup;
    const tidy: Options = { level: "O1", features: options.features };
    if (binaryen && !writesSourceMap) {
      const changed = runBinaryenPasses(binaryen, this.current().binary, binaryenFeatures, passes);
      this.result = this.run({ binary: changed }, tidy);
      return;
    }
    const obstacle = binaryen ? "Binaryen cannot read a source map" : "this asc hides Binaryen";
    warn(`--runPasses must run first, because ${obstacle}. Only -O1 is safe after it.`);
    runInPlace();
    this.result = this.run(readModule(), tidy);
  }

  // asc says only now whether it wants names and a map's URL. Both are custom sections after the
  // code, so adding or removing them moves no offset and needs no second run of the core.
  emit(sourceMapUrl: string | undefined): Code {
    const { binary: named, sourceMap } = this.current();
    const binary = this.keepNames ? named : withoutNames(named);
    if (sourceMapUrl === undefined) return { binary };
    return { binary: withSourceMapUrl(binary, sourceMapUrl), sourceMap };
  }

  print(): string {
    return this.run({ binary: this.current().binary }, { level: "O0", text: true }).text ?? "";
  }

  private current(): Result {
    if (!this.result) throw new Error("asc asked for output before it optimized");
    return this.result;
  }

  // Names are kept until `emit`, because asc's text has them even when its binary does not.
  private run({ binary, sourceMap }: Code, options: Options): Result {
    const restore = expectOneRun(binary.length);
    try {
      // Memory is given back soon enough when the process ends with the build.
      const optimize = isOwnProcess() ? optimizeBytes : optimizeSync;
      return optimize(binary, { ...options, sourceMap, debugNames: true });
    } finally {
      restore();
    }
  }
}
