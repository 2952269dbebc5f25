// The command line's flags. Where wasm-opt has the same job, they take its spelling.

import { WhittleError } from "../error.js";
import { type Flag, LEVEL_FLAGS, parseFlags, PASS_FLAGS, REPORT_FLAGS } from "../flags.js";
import type { Settings } from "../flags.js";

export interface Command extends Settings {
  action: "optimize" | "help" | "version" | "list-passes";
  input?: string;
  output?: string;
  inputSourceMap?: string;
  outputSourceMap?: string;
  /** Features that the input must not use. */
  disabled: Set<string>;
  quiet?: boolean;
}

const FEATURES = [
  ...["sign-ext", "mutable-globals", "nontrapping-float-to-int", "multivalue", "reference-types"],
  ...["bulk-memory", "bulk-memory-opt", "call-indirect-overlong", "simd", "relaxed-simd"],
  ...["threads", "exception-handling", "tail-call", "gc", "memory64", "multimemory"],
  "extended-const",
];

// The report tells these apart from the feature that wasm-opt counts them under.
const FEATURE_FAMILIES: Partial<Record<string, string>> = {
  "legacy-exceptions": "exception-handling",
  "function-references": "gc",
};

export function isDisabled(command: Command, feature: string): boolean {
  return command.disabled.has(FEATURE_FAMILIES[feature] ?? feature);
}

// Flags of wasm-opt that ask for something Whittle does not do, with the reason to give.
const REFUSED = {
  "changes what a module does; run it with wasm-opt after Whittle": [
    ...["--asyncify", "--fpcast-emu", "--safe-heap", "--instrument-locals", "--instrument-memory"],
    ...["--log-execution", "--denan", "--legalize-js-interface", "--i64-to-i32-lowering"],
    ...["--signext-lowering", "--memory64-lowering", "--multi-memory-lowering", "--pass-arg"],
    ...["--llvm-nontrapping-fptoint-lowering", "--llvm-memory-copy-fill-lowering"],
    ...["--translate-to-exnref", "--minify-imports", "--minify-imports-and-exports"],
  ],
  "permits rewrites that change behaviour, and Whittle makes none": [
    ...["--fast-math", "-ffm", "--traps-never-happen", "-tnh", "--ignore-implicit-traps", "-iit"],
    ...["--low-memory-unused", "-lmu", "--closed-world", "-cw"],
  ],
  "is not possible, because Whittle validates as it reads": ["--no-validation", "-n"],
  "is not possible, because Whittle does not rewrite DWARF; use a source map": ["--dwarfdump"],
};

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
  // DWARF is always dropped.
  { names: ["--strip-dwarf"], apply: () => undefined },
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

const FEATURE_FLAGS: Flag<Command>[] = [
  {
    names: ["--all-features", "-all", "--detect-features"],
    apply: (command) => (command.disabled = new Set()),
  },
  { names: ["--mvp-features", "-mvp"], apply: (command) => (command.disabled = new Set(FEATURES)) },
  ...FEATURES.flatMap((feature): Flag<Command>[] => [
    { names: [`--enable-${feature}`], apply: ({ disabled }) => disabled.delete(feature) },
    { names: [`--disable-${feature}`], apply: ({ disabled }) => disabled.add(feature) },
  ]),
];

const REFUSED_FLAGS = Object.entries(REFUSED).flatMap(([reason, names]) =>
  names.map((name) => ({
    names: [name],
    apply() {
      throw new WhittleError("bad-option", `${name} ${reason}`);
    },
  })),
);

const GROUPS: Record<string, Flag<Command>[]> = {
  Optimizing: [...LEVEL_FLAGS, CONVERGE_FLAG, ZERO_FILLED_FLAG, ...PASS_FLAGS],
  Output: OUTPUT_FLAGS,
  Reports: REPORT_FLAGS,
  General: GENERAL_FLAGS,
};

export function parseCommand(args: string[]): Command {
  const command: Command = { action: "optimize", options: {}, disabled: new Set() };
  const flags = [...Object.values(GROUPS).flat(), ...FEATURE_FLAGS, ...REFUSED_FLAGS];
  const inputs = parseFlags(args, flags, command);
  if (inputs.length > 1) {
    throw new WhittleError("bad-option", `Expected one input, but got ${inputs.join(" and ")}`);
  }
  if (command.outputSourceMap !== undefined && command.inputSourceMap === undefined) {
    throw new WhittleError("bad-option", "--output-source-map needs --input-source-map");
  }
  if (/\.was?t$/i.test(command.output ?? "")) command.options.text = true;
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
Features are detected, and the output uses none that the input lacks. wasm-opt's --enable-FEATURE
and --all-features are accepted; --disable-FEATURE and --mvp-features refuse an input that uses one.
`;
}
