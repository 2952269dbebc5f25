// `asc --transform whittle-wasm/asc`. docs/asc.md describes it.

import { claimProcessOfAsc, prepareCore, prepareCoreAhead, reserveCores } from "#host";
import { optimizeBytes } from "../core.js";
import { describeError, WhittleError } from "../error.js";
import { LEVEL_FLAGS, parseFlags, PASS_FLAGS, REPORT_FLAGS, type Settings } from "../flags.js";
import { formatJson, formatMessages } from "../format.js";
import { checkOptions, type Options } from "../options.js";
import type { Result } from "../result.js";
import {
  exposeModule,
  featuresOf,
  levelOf,
  optionsOf,
  replacePipeline,
  takeAlias,
} from "./adapter.js";
import type { AscContext, AscModule } from "./adapter.js";
import { WhittlePipeline } from "./pipeline.js";

/** The API's options, less those that asc's own flags decide. */
export interface TransformOptions extends Omit<Options, "sourceMap" | "sourceMapUrl" | "signal"> {
  /** Receives the report and the dumps, which are then not printed. Its binary has names. */
  onResult?: (result: Result) => void;
}

const FLAGS = [...LEVEL_FLAGS, ...PASS_FLAGS, ...REPORT_FLAGS];
const COMPILE_START_MS = 8;
const EMPTY_MODULE = Uint8Array.of(0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** asc prints an error's stack, which would bury the message. */
function explained<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof WhittleError) error.stack = `whittle: ${describeError(error)}`;
    throw error;
  }
}

/** From here until it writes its output, or fails, asc gives the event loop no turn. */
async function prepareEngine(): Promise<void> {
  // The engine needs a few turns to start compiling the core on other threads.
  await new Promise((resolve) => setTimeout(resolve, COMPILE_START_MS));
  // It would then fill every core with optimizing Binaryen, whose work is nearly done.
  setTimeout(reserveCores(1));
}

export default class WhittleTransform {
  /** A transform with these options, for `asc.main` or a transform file of your own. */
  static configure(options: TransformOptions): typeof WhittleTransform {
    return class extends WhittleTransform {
      protected override readonly configured = options;
    };
  }

  protected readonly configured: TransformOptions = {};
  private readonly context: AscContext;
  private settings?: Settings;
  private writesSourceMap = false;
  private loading?: Promise<void>;

  constructor() {
    // asc sets these on the prototype, where the next build would overwrite them.
    const { program, binaryen, baseDir, stderr, writeFile } = this as unknown as AscContext;
    this.context = { program, binaryen, baseDir, stderr, writeFile };
    claimProcessOfAsc();
    // Compiles while asc parses. Of the releases that do not share Binaryen, some cannot wait.
    if (binaryen && program.options && levelOf(program.options)) void this.load();
  }

  afterParse(): Promise<void> | undefined {
    this.settings = explained(() => this.readSettings());
    if (!this.settings) return undefined;
    exposeModule(this.context.program);
    // Releases from 0.20 on wait for this. Older ones run only in Node, where there is no need.
    return this.loading ? prepareEngine() : prepareCore();
  }

  afterCompile(module: unknown): Promise<void> | undefined {
    const { settings } = this;
    if (!settings) return undefined;
    const install = () => {
      explained(() => {
        this.install(module as AscModule, settings);
      });
    };
    if (this.context.binaryen) return this.load().then(install);
    install();
    return undefined;
  }

  private load(): Promise<void> {
    this.loading ??= prepareCoreAhead();
    // `afterCompile` reports a failure; a build that ends earlier has no use for it.
    this.loading.catch(() => undefined);
    return this.loading;
  }

  /** Undefined for a build that is to be left alone. */
  private readSettings(): Settings | undefined {
    const asc = optionsOf(this.context.program);
    const options = { level: levelOf(asc), ...this.configured };
    delete options.onResult;
    const settings: Settings = { options };
    const flags = takeAlias(asc, "WHITTLE")?.split(/\s+/).filter(Boolean) ?? [];
    const [stray] = parseFlags(flags, FLAGS, settings);
    if (stray) throw new WhittleError("bad-option", `"${stray}" in --use WHITTLE is not a flag`);
    checkOptions(options);
    if (options.level === undefined) return undefined;

    options.features ??= featuresOf(asc);
    options.keepAllocator ??= Boolean(asc.lowMemoryLimit);
    // The report takes its source lines from the map. asc still writes one only if asked.
    this.writesSourceMap = asc.sourceMap;
    if (options.stats) asc.sourceMap = true;
    return settings;
  }

  private install(module: AscModule, settings: Settings): void {
    const { options } = settings;
    const { binaryen, stderr } = this.context;
    // An error from here is an ordinary failed build. Later, asc would call it a crash.
    const { level, passes, skip, dump } = options;
    if (passes ?? skip ?? dump) optimizeBytes(EMPTY_MODULE, { level, passes, skip, dump });

    const pipeline = new WhittlePipeline({
      options,
      binaryen,
      binaryenFeatures: module.getFeatures(),
      writesSourceMap: this.writesSourceMap,
      onResult: this.configured.onResult ?? this.printer(settings),
      warn: (message) => stderr.write(`whittle: warning: ${message}\n`),
    });
    replacePipeline(this.context, module, pipeline);
  }

  private printer(settings: Settings): (result: Result) => void {
    const { stderr, writeFile, baseDir } = this.context;
    return (result) => {
      const messages = formatMessages(result, settings);
      if (messages) stderr.write(messages);
      if (settings.json) writeFile(settings.json, formatJson(result), baseDir);
    };
  }
}
