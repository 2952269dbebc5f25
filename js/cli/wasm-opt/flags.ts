// The flags of wasm-opt that have no place in Whittle's own help.

import { WhittleError } from "../../error.js";
import type { Flag } from "../../flags.js";
import type { Level } from "../../options.js";
import { addJob, addOptimizing, type Command } from "../command.js";
import { JOBS, OPTIMIZING_PASSES } from "./passes.js";

/** Binaryen's two numbers for each of Whittle's levels. */
export const LEVEL_NUMBERS: Record<Level, { optimize: number; shrink: number }> = {
  O0: { optimize: 0, shrink: 0 },
  O1: { optimize: 1, shrink: 0 },
  O2: { optimize: 2, shrink: 0 },
  O3: { optimize: 3, shrink: 0 },
  O3s: { optimize: 3, shrink: 1 },
  Os: { optimize: 2, shrink: 1 },
  Oz: { optimize: 2, shrink: 2 },
};

function levelNumberFlag(names: string[], which: "optimize" | "shrink"): Flag<Command> {
  const apply = ({ options }: Command, value: string) => {
    if (!/^\d$/.test(value)) throw new WhittleError("bad-option", `--${which}-level needs a digit`);
    const numbers = { ...LEVEL_NUMBERS[options.level ?? "O3"], [which]: Number(value) };
    const { optimize, shrink } = numbers;
    if (shrink > 1) options.level = "Oz";
    else if (shrink > 0) options.level = optimize > 2 ? "O3s" : "Os";
    else options.level = (["O0", "O1", "O2"] as const)[optimize] ?? "O3";
  };
  return { names, value: "N", apply };
}

// Each permits or tunes rewrites, and asks for none. Whittle has no use for them, but jobs may.
const SWITCHES = [
  ["--traps-never-happen", "-tnh"],
  ["--ignore-implicit-traps", "-iit"],
  ["--fast-math", "-ffm"],
  ["--low-memory-unused", "-lmu"],
  ["--closed-world", "-cw"],
  ["--inline-functions-with-loops", "-ifwl"],
  ["--no-validation", "-n"],
  ["--generate-stack-ir"],
  ["--no-stack-ir"],
  ["--preserve-type-order"],
  ["--emit-module-names"],
];
const TUNINGS = [
  ["--always-inline-max-function-size", "-aimfs"],
  ["--flexible-inline-max-function-size", "-fimfs"],
  ["--one-caller-inline-max-function-size", "-ocimfs"],
  ["--inline-max-combined-binary-size", "-imcbs"],
  ["--partial-inlining-ifs", "-pii"],
  ["--skip-pass", "-sp"],
];

const spell = (name: string | undefined, value: string) => `${name ?? ""}${value && "="}${value}`;

function forwardedFlag(names: string[], value?: string): Flag<Command> {
  return { names, value, apply: ({ forwarded }, given) => forwarded.push(spell(names[0], given)) };
}

/** An argument that is named after a pass belongs to that pass, and any other to all. */
function addPassArgument({ steps, forwarded }: Command, value: string): void {
  const [key = ""] = value.split("@");
  if (OPTIMIZING_PASSES.includes(key)) return;
  const owner = steps.findLast((step) => step.kind === "jobs" && step.flags.includes(`--${key}`));
  (owner?.kind === "jobs" ? owner.flags : forwarded).push(`--pass-arg=${value}`);
}

export const WASM_OPT_FLAGS: Flag<Command>[] = [
  levelNumberFlag(["--optimize-level", "-ol"], "optimize"),
  levelNumberFlag(["--shrink-level", "-s"], "shrink"),
  ...SWITCHES.map((names) => forwardedFlag(names)),
  ...TUNINGS.map((names) => forwardedFlag(names, "VALUE")),
  { names: ["--pass-arg", "-pa"], value: "KEY@VALUE", apply: addPassArgument },
  { names: OPTIMIZING_PASSES.map((pass) => `--${pass}`), apply: addOptimizing },
  { names: ["--flatten"], apply: (command) => (command.isFlat = true) },
  { names: ["--optimize-stack-ir"], apply: (command) => (command.tidies = true) },
  // Whittle cannot exempt single functions, so it inlines none.
  {
    names: ["--no-inline", "--no-full-inline", "--no-partial-inline"],
    apply: (command) => (command.forbidsInlining = true),
  },
  ...JOBS.map((job): Flag<Command> => ({
    names: [`--${job}`],
    apply(command, value) {
      addJob(command, spell(`--${job}`, value));
    },
  })),
];
