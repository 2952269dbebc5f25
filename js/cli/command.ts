// What a command line asks for.

import type { Settings } from "../flags.js";

/**
 * Whittle optimizes, or the real wasm-opt does jobs. Neighbours of one kind are one step. A step of
 * Whittle's without a level of its own has the command's.
 */
export type Step = { kind: "optimize"; level?: "O1" } | { kind: "jobs"; flags: string[] };

export interface Command extends Settings {
  action: "optimize" | "help" | "version" | "list-passes";
  /** Whether a build called it as its wasm-opt. */
  standsIn: boolean;
  input?: string;
  output?: string;
  inputSourceMap?: string;
  outputSourceMap?: string;
  quiet?: boolean;
  /** Features that the input must not use, in wasm-opt's spelling. */
  disabled: Set<string>;
  steps: Step[];
  /** Settings for every run of the real wasm-opt. */
  forwarded: string[];
  /** Whether --flatten came last, so that a job after it expects flat code. */
  isFlat?: boolean;
  /** Whether to end with the passes on stack code, as --optimize-stack-ir does. */
  tidies?: boolean;
  forbidsInlining?: boolean;
  stripsDwarf?: boolean;
  /** Whittle always drops DWARF. With this it refuses such an input, for the real wasm-opt to take. */
  refusesDwarf?: boolean;
}

export function addOptimizing(command: Command): void {
  command.isFlat = false;
  if (command.steps.at(-1)?.kind !== "optimize") command.steps.push({ kind: "optimize" });
}

export function addJob(command: Command, flag: string): void {
  const flags = command.isFlat ? ["--flatten", flag] : [flag];
  command.isFlat = false;
  const last = command.steps.at(-1);
  if (last?.kind === "jobs") last.flags.push(...flags);
  else command.steps.push({ kind: "jobs", flags });
}
