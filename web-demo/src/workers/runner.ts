// The worker that executes the visitor's program.

import { expose } from "comlink";
import { messageOf } from "../format.js";
import type { Bytes, Signature } from "../model.js";
import { readArguments } from "./arguments.js";
import { Abort, type AbortPlace, Host } from "./host.js";

export interface Call {
  binaries: Bytes[];
  /** asc's, which turn strings, arrays and unsigned numbers into JavaScript's and back. */
  bindings?: string;
  signature: Signature;
  args: string;
}

export interface Outcome {
  /** An opaque result holds an object whose contents the host cannot read. */
  kind: "value" | "opaque" | "abort" | "trap";
  /** The result of the first call, or why it failed. */
  text: string;
  place?: AbortPlace;
  /** Of the quickest call. */
  milliseconds?: number;
}

export interface Verdict {
  outcomes: Outcome[];
  agree: boolean;
}

type Exports = Record<string, unknown>;
type Instantiate = (module: WebAssembly.Module, imports: WebAssembly.Imports) => Promise<Exports>;

// The first rounds run code that the engine has not optimized yet.
const MIN_ROUNDS = 4;
const MAX_ROUNDS = 25;
const BUDGET_MS = 2000;
const MAX_SHOWN_CHARACTERS = 300;

async function loadBindings(code: string | undefined): Promise<Instantiate> {
  if (code === undefined)
    return async (module, imports) => (await WebAssembly.instantiate(module, imports)).exports;
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  try {
    return ((await import(/* @vite-ignore */ url)) as { instantiate: Instantiate }).instantiate;
  } finally {
    URL.revokeObjectURL(url);
  }
}

function describeResult(result: unknown): Outcome {
  let kind: Outcome["kind"] = "value";
  const spell = (value: unknown): string => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
    if (typeof value === "bigint" || typeof value === "boolean") return String(value);
    if (!value) return value === null ? "null" : "nothing";
    if (value instanceof ArrayBuffer) return spell(new Uint8Array(value));
    if (Array.isArray(value) || ArrayBuffer.isView(value))
      return `[${Array.from(value as unknown[], spell).join(", ")}]`;
    if (Object.getPrototypeOf(value) === Object.prototype) {
      const fields = Object.entries(value).map(([name, field]) => `${name}: ${spell(field)}`);
      return `{ ${fields.join(", ")} }`;
    }
    kind = "opaque";
    return "an object";
  };
  const text = spell(result);
  return { kind, text };
}

function describeFailure(error: unknown): Outcome {
  if (error instanceof Abort) return { kind: "abort", text: error.message, place: error.place };
  // The export's types have no counterpart in JavaScript, which is no outcome of the program.
  if (error instanceof TypeError) throw error;
  return { kind: "trap", text: messageOf(error) };
}

// Engines word one trap differently from one instruction to another.
const agree = (a: Outcome, b: Outcome) =>
  a.kind === b.kind && (a.kind === "trap" || a.text === b.text);

const clip = (text: string) =>
  text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}…` : text;

/** The builds take turns, so that a busy moment does not fall on one of them. */
async function race({ binaries, bindings, signature, args }: Call): Promise<Verdict> {
  const values = readArguments(args, signature, bindings === undefined);
  const instantiate = await loadBindings(bindings);
  const modules = await Promise.all(binaries.map((binary) => WebAssembly.compile(binary)));
  const outcomes: Outcome[] = [];

  // Each call has an instance of its own, so all start from the same state.
  async function callOnce(module: WebAssembly.Module, index: number): Promise<void> {
    const host = new Host();
    const imports = host.importsOf(module);
    try {
      const exports = await instantiate(module, imports);
      host.memory = exports.memory;
      // asc's bindings leave this out where all types are plain, and defaults then always win.
      (exports.__setArgumentsLength as ((count: number) => void) | undefined)?.(values.length);
      const start = performance.now();
      const result = (exports[signature.name] as (...values: unknown[]) => unknown)(...values);
      const milliseconds = performance.now() - start;
      const outcome = (outcomes[index] ??= describeResult(result));
      outcome.milliseconds = Math.min(outcome.milliseconds ?? Infinity, milliseconds);
    } catch (error) {
      outcomes[index] = describeFailure(error);
    }
  }

  const deadline = performance.now() + BUDGET_MS;
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    for (const [index, module] of modules.entries()) await callOnce(module, index);
    const isLate = round >= MIN_ROUNDS && performance.now() > deadline;
    if (isLate || outcomes.some(({ milliseconds }) => milliseconds === undefined)) break;
  }
  return {
    agree: outcomes.every((outcome, index) => agree(outcome, outcomes[index - 1] ?? outcome)),
    outcomes: outcomes.map((outcome) => ({ ...outcome, text: clip(outcome.text) })),
  };
}

const api = { race };
export type RunnerApi = typeof api;
expose(api);
