import { unknownName, WhittleError } from "./error.js";

const LEVELS = ["O0", "O1", "O2", "O3", "O3s", "Os", "Oz"] as const;
export type Level = (typeof LEVELS)[number];

export const MAX_THREADS = 64;

export interface Progress {
  stage: string;
  /** Of the whole run, from 0 to 1. */
  fraction: number;
}

/** The part of `AbortSignal` that is used, so that these types need neither the DOM's nor Node's. */
export interface Signal {
  readonly reason: unknown;
  throwIfAborted(): void;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

export interface Options {
  /** The default is "O3". */
  level?: Level;
  /** Runs these in place of the level's schedule. The level still sets their heuristics. */
  passes?: readonly string[];
  skip?: readonly string[];
  /** Optimizes again for as long as the module shrinks. */
  converge?: boolean;
  /** Keeps the names of functions, globals and so on. */
  debugNames?: boolean;
  /** The input's source map, as JSON or parsed. */
  sourceMap?: string | object;
  /** Written into the output's sourceMappingURL section. */
  sourceMapUrl?: string;
  /** Features that the output may use even if the input does not, in wasm-opt's spelling. */
  features?: readonly string[];
  /** Names of custom sections to drop. */
  stripSections?: readonly string[];
  /** Leaves AssemblyScript's allocator to place every object, as --lowMemoryLimit needs. */
  keepAllocator?: boolean;
  /** Promises that an imported memory holds only zeros, so that data need not spell them out. */
  zeroFilledMemory?: boolean;
  /** Also prints the output, into `Result.text`. */
  text?: boolean;
  /** Fills in `Report.passes` and `Report.functions`. */
  stats?: boolean;
  /** Passes after which the code is printed into `Result.dumps`. */
  dump?: readonly string[];
  /** Limits dumps to the function with this name or index. */
  dumpFunction?: string;
  /** Checks the code after every pass. */
  verify?: boolean;
  /** The default depends on the input's size and the machine. The output never depends on it. */
  threads?: number;
  /** Throwing from it cancels the run. */
  onProgress?: (progress: Progress) => void;
  /** Cancels the run, which then fails with the signal's reason. */
  signal?: Signal;
}

type Kind = readonly [description: string, accepts: (value: unknown) => boolean];

const isString = (value: unknown) => typeof value === "string";
const STRING: Kind = ["a string", isString];
const BOOLEAN: Kind = ["true or false", (value) => typeof value === "boolean"];
const NAMES: Kind = [
  "an array of strings",
  (value) => Array.isArray(value) && value.every(isString),
];

const KINDS: Record<keyof Options, Kind> = {
  level: STRING,
  passes: NAMES,
  skip: NAMES,
  converge: BOOLEAN,
  debugNames: BOOLEAN,
  sourceMap: ["JSON text or an object", (value) => isString(value) || typeof value === "object"],
  sourceMapUrl: STRING,
  features: NAMES,
  stripSections: NAMES,
  keepAllocator: BOOLEAN,
  zeroFilledMemory: BOOLEAN,
  text: BOOLEAN,
  stats: BOOLEAN,
  dump: NAMES,
  dumpFunction: STRING,
  verify: BOOLEAN,
  threads: [
    `a whole number from 1 to ${MAX_THREADS}`,
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_THREADS,
  ],
  onProgress: ["a function", (value) => typeof value === "function"],
  signal: ["an AbortSignal", (value) => "throwIfAborted" in Object(value)],
};

export function checkLevel(level: string): void {
  if (!LEVELS.some((known) => known === level)) throw unknownName("level", level, LEVELS);
}

/** Callers may be plain JavaScript, so nothing about their options is taken on trust. */
export function checkOptions(options: unknown): void {
  if (typeof options !== "object" || options === null) {
    throw new WhittleError("bad-option", 'Options must be an object, such as { level: "O3" }');
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(KINDS, name)) throw unknownName("option", name, Object.keys(KINDS));
    if (value === undefined) continue;
    const [description, accepts] = KINDS[name as keyof Options];
    if (!accepts(value)) throw new WhittleError("bad-option", `"${name}" must be ${description}`);
    if (name === "level") checkLevel(String(value));
  }
}
