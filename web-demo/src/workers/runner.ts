// The worker that executes the visitor's program.

import { expose } from "comlink";
import { messageOf } from "../format.js";
import type { Bytes } from "../model.js";

type Argument = number | bigint;

export interface Outcome {
  /** The result of the first call, or why it failed. */
  text: string;
  failed: boolean;
  /** Of the quickest call. */
  milliseconds?: number;
}

// The first rounds run code that the engine has not optimized yet.
const MIN_ROUNDS = 4;
const MAX_ROUNDS = 25;
const BUDGET_MS = 2000;

// Every build sees the same host, so that their results can be compared.
const ignore = () => undefined;
const ASSEMBLYSCRIPT_HOST = new Map<string, () => unknown>([
  ["abort", () => fail("The program aborted")],
  ["seed", () => 1],
  ["Date.now", () => 0],
  ["performance.now", () => 0],
  ["trace", ignore],
  ["console.log", ignore],
]);

function fail(message: string): never {
  throw new Error(message);
}

function importsOf(module: WebAssembly.Module): WebAssembly.Imports {
  const imports = new Map<string, WebAssembly.ModuleImports>();
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    const missing = () => fail(`The playground cannot provide the ${kind} ${from}.${name}`);
    if (kind !== "function") missing();
    const known = from === "env" ? ASSEMBLYSCRIPT_HOST.get(name) : undefined;
    imports.set(from, { ...imports.get(from), [name]: known ?? missing });
  }
  return Object.fromEntries(imports);
}

function parseArgument(word: string): Argument {
  if (/^-?\d+n$/.test(word)) return BigInt(word.slice(0, -1));
  if (Number.isNaN(Number(word))) fail(`"${word}" is not a number. Write 5, 0.5, or 5n for an i64`);
  return Number(word);
}

/** Each call has an instance of its own, so all start from the same state. */
async function callOnce(module: WebAssembly.Module, entry: string, args: Argument[]) {
  const imports = importsOf(module);
  try {
    const { exports } = await WebAssembly.instantiate(module, imports);
    const call = exports[entry] as (...args: Argument[]) => Argument | Argument[] | undefined;
    const start = performance.now();
    const result = call(...args);
    const milliseconds = performance.now() - start;
    const text = Object.is(result, -0) ? "-0" : String(result ?? "nothing");
    return { text, failed: false, milliseconds };
  } catch (error) {
    // The arguments do not fit the export, which is no outcome of the program.
    if (error instanceof TypeError) throw error;
    return { text: messageOf(error), failed: true };
  }
}

/** The builds take turns, so that a busy moment does not fall on one of them. */
async function race(binaries: Bytes[], entry: string, typedArgs: string): Promise<Outcome[]> {
  const args = (typedArgs.match(/[^\s,]+/g) ?? []).map(parseArgument);
  const modules = await Promise.all(binaries.map((binary) => WebAssembly.compile(binary)));
  const outcomes: Outcome[] = [];
  const deadline = performance.now() + BUDGET_MS;
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    for (const [index, module] of modules.entries()) {
      const latest: Outcome = await callOnce(module, entry, args);
      const kept = (outcomes[index] ??= latest);
      kept.milliseconds &&= Math.min(kept.milliseconds, latest.milliseconds ?? Infinity);
    }
    const isLate = round >= MIN_ROUNDS && performance.now() > deadline;
    if (isLate || outcomes.some(({ failed }) => failed)) break;
  }
  return outcomes;
}

const api = { race };
export type RunnerApi = typeof api;
expose(api);
