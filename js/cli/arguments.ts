// The command line's flags. Where wasm-opt has the same job, they take its spelling.

import { WhittleError } from "../error.js";
import { type Flag, LEVEL_FLAGS, parseFlags, PASS_FLAGS, REPORT_FLAGS } from "../flags.js";
import { addJob, addOptimizing, type Command } from "./command.js";
import { FEATURE_FLAGS } from "./wasm-opt/features.js";
import { WASM_OPT_FLAGS } from "./wasm-opt/flags.js";

function stripFlag(names: string[], section: string, help: string): Flag<Command> {
  const apply = ({ options }: Command) => {
    options.stripSections = [...(options.stripSections ?? []), section];
  };
  return { names, help, apply };
}

function actionFlag(names: string[], action: Command["action"], help: string): Flag<Command> {
  return { names, help, apply: (command) => (command.action = action) };
}

const OUTPUT_FLAGS: Flag<Command>[] = [
  {
    names: ["-o", "--output"],
    value: "FILE",
    help: "Write here; - is standard output",
    apply: (command, file) => (command.output = file),
  },
  {
    names: ["-S", "--emit-text"],
    help: "Write the text format (implied by FILE.wat)",
    apply: ({ options }) => (options.text = true),
  },
  {
    names: ["-g", "--debuginfo"],
    help: "Keep names",
    apply: ({ options }) => (options.debugNames = true),
  },
  {
    names: ["--strip-debug", "--strip"],
    help: "Drop names, even after -g",
    apply: ({ options }) => (options.debugNames = false),
  },
  { names: ["--strip-dwarf"], apply: (command) => (command.stripsDwarf = true) },
  stripFlag(["--strip-producers"], "producers", "Drop the producers section"),
  stripFlag(["--strip-target-features"], "target_features", "Drop the target_features section"),
  {
    names: ["-ism", "--input-source-map"],
    value: "FILE",
    help: "Read the input's source map",
    apply: (command, file) => (command.inputSourceMap = file),
  },
  {
    names: ["-osm", "--output-source-map"],
    value: "FILE",
    help: "Write the output's source map",
    apply: (command, file) => (command.outputSourceMap = file),
  },
  {
    names: ["-osu", "--output-source-map-url"],
    value: "URL",
    help: "Point the output at its source map",
    apply: ({ options }, url) => (options.sourceMapUrl = url),
  },
];

const CONVERGE_FLAG: Flag<Command> = {
  names: ["-c", "--converge"],
  help: "Repeat while the module shrinks",
  apply: ({ options }) => (options.converge = true),
};

const ZERO_FILLED_FLAG: Flag<Command> = {
  names: ["--zero-filled-memory", "-uim"],
  help: "Assume that an imported memory starts as zeros",
  apply: ({ options }) => (options.zeroFilledMemory = true),
};

const GENERAL_FLAGS: Flag<Command>[] = [
  {
    names: ["-q", "--quiet"],
    help: "Print no progress and no summary",
    apply: (command) => (command.quiet = true),
  },
  actionFlag(["--list-passes"], "list-passes", "List the passes"),
  actionFlag(["--version"], "version", "Print the version"),
  actionFlag(["-h", "--help"], "help", "Print this help"),
];

// Their place among wasm-opt's jobs matters.
const ORDERED_LEVEL_FLAGS = LEVEL_FLAGS.map((flag): Flag<Command> => ({
  ...flag,
  apply(command, value) {
    flag.apply(command, value);
    addOptimizing(command);
  },
}));

const GROUPS: Record<string, Flag<Command>[]> = {
  Optimizing: [...ORDERED_LEVEL_FLAGS, CONVERGE_FLAG, ZERO_FILLED_FLAG, ...PASS_FLAGS],
  Output: OUTPUT_FLAGS,
  Reports: REPORT_FLAGS,
  General: GENERAL_FLAGS,
};

/** As wasm-opt's stand-in, Whittle takes a flag that it does not know for a newer job. */
export function parseCommand(args: string[], standsIn: boolean): Command {
  const command: Command = {
    action: "optimize",
    options: standsIn ? { level: "Os" } : {},
    quiet: standsIn,
    standsIn,
    disabled: new Set(),
    steps: [],
    forwarded: [],
  };
  const flags = [...Object.values(GROUPS).flat(), ...FEATURE_FLAGS, ...WASM_OPT_FLAGS];
  const forward = (flag: string) => {
    if (/^--(en|dis)able-/.test(flag)) command.forwarded.push(flag);
    else addJob(command, flag);
  };
  const inputs = parseFlags(args, flags, command, standsIn ? forward : undefined);
  if (inputs.length > 1) {
    throw new WhittleError("bad-option", `Expected one input, but got ${inputs.join(" and ")}`);
  }
  const lacksMap = command.outputSourceMap !== undefined && command.inputSourceMap === undefined;
  if (lacksMap && standsIn) {
    // wasm-opt writes a map all the same.
    command.options.sourceMap = { version: 3, sources: [], names: [], mappings: "" };
  } else if (lacksMap) {
    throw new WhittleError("bad-option", "--output-source-map needs --input-source-map");
  }
  if (/\.was?t$/i.test(command.output ?? "")) command.options.text = true;
  // Whittle's own -O2 and -O3 spend bytes on speed, as wasm-opt's hardly do.
  if (standsIn && /^O[23]$/.test(command.options.level ?? "")) command.options.level = "O3s";
  return { ...command, input: inputs[0] };
}

const HELP_COLUMN = 37;

export function helpText(): string {
  const describe = ({ names, value = "", help }: Flag<Command>) =>
    help ? `  ${names.join(", ")} ${value}`.padEnd(HELP_COLUMN) + `${help}\n` : "";
  const groups = Object.entries(GROUPS).map(
    ([title, flags]) => `${title}:\n${flags.map(describe).join("")}`,
  );
  return `Usage: whittle INPUT -o OUTPUT [flags]

Optimizes a WebAssembly module. INPUT is a .wasm or .wat file, or - for standard input.

  whittle in.wasm -O3 -o out.wasm
  whittle in.wasm -Oz --stats -o in.wasm

${groups.join("\n")}
wasm-opt's other flags work too. Features are detected, so only disabling one has an effect. The
level stands in for Binaryen's optimizing passes. Jobs such as --asyncify go to the real wasm-opt.
To use Whittle in a build that calls wasm-opt, run: with-whittle COMMAND...
`;
}
