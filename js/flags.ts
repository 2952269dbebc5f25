// Flags that the command line and the asc transform share, and the parser for both.

import { unknownName, WhittleError } from "./error.js";
import type { Level, Options } from "./options.js";

export interface Settings {
  options: Options;
  stats?: boolean;
  explain?: boolean;
  /** The file that takes the report. */
  json?: string;
}

export interface Flag<T> {
  names: string[];
  /** The name of its value in the help, if it takes one. */
  value?: string;
  /** Flags without this are left out of the help. */
  help?: string;
  apply: (settings: T, value: string) => void;
}

function levelFlag(names: string[], level: Level, help: string): Flag<Settings> {
  return { names, help, apply: ({ options }) => (options.level = level) };
}

function listFlag(option: "passes" | "skip" | "dump", help: string): Flag<Settings> {
  const apply = ({ options }: Settings, value: string) => {
    options[option] = [...(options[option] ?? []), ...value.split(",").filter(Boolean)];
  };
  return { names: [`--${option}`], value: "A,B", help, apply };
}

export const LEVEL_FLAGS = [
  levelFlag(["-O0"], "O0", "Validate and rewrite only"),
  levelFlag(["-O1"], "O1", "Quick passes on stack code"),
  levelFlag(["-O2"], "O2", "Optimize for speed"),
  levelFlag(["-O3", "-O4"], "O3", "Optimize harder for speed (the default)"),
  levelFlag(["-O3s"], "O3s", "Optimize for size, but keep hot code fast"),
  levelFlag(["-Os", "-O"], "Os", "Optimize for size, then speed"),
  levelFlag(["-Oz"], "Oz", "Optimize for size alone"),
];

export const PASS_FLAGS: Flag<Settings>[] = [
  listFlag("passes", "Run these passes in place of the level's"),
  listFlag("skip", "Leave these passes out"),
  {
    names: ["--threads"],
    value: "N",
    help: "Use N threads (default: by input size)",
    apply: ({ options }, value) => (options.threads = Number(value)),
  },
  {
    names: ["--verify"],
    help: "Check the code after every pass",
    apply: ({ options }) => (options.verify = true),
  },
];

export const REPORT_FLAGS: Flag<Settings>[] = [
  {
    names: ["--stats"],
    help: "Print time and bytes per pass, and the largest functions",
    apply: (settings) => (settings.stats = settings.options.stats = true),
  },
  {
    names: ["--explain"],
    help: "Print which run-time costs stayed in loops, and why",
    apply: (settings) => (settings.explain = settings.options.stats = true),
  },
  {
    names: ["--json"],
    value: "FILE",
    help: "Write the whole report as JSON",
    apply: (settings, file) => {
      settings.json = file;
      settings.options.stats = true;
    },
  },
  listFlag("dump", "Print the code after these passes"),
  {
    names: ["--dump-function"],
    value: "NAME",
    help: "Dump only this function",
    apply: ({ options }, name) => (options.dumpFunction = name),
  },
];

/**
 * Applies each flag to `settings`, and returns the arguments that are not flags. An unknown flag is
 * an error, unless there is a handler for it.
 */
export function parseFlags<T>(
  args: string[],
  flags: Flag<T>[],
  settings: T,
  onUnknown?: (flag: string) => void,
): string[] {
  const positionals: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") return [...positionals, ...rest];
    if (arg === "-" || !arg.startsWith("-")) {
      positionals.push(arg);
      continue;
    }
    const [name = "", attached] = arg.split(/=(.*)/s);
    const flag = flags.find(({ names }) => names.includes(name));
    if (!flag) {
      const known = flags.flatMap(({ names }) => names);
      if (!onUnknown) throw unknownName("flag", name, known);
      onUnknown(arg);
      continue;
    }
    const value = attached ?? (flag.value ? rest.shift() : "");
    if (value === undefined) throw new WhittleError("bad-option", `${name} needs a value`);
    flag.apply(settings, value);
  }
  return positionals;
}
