// The data that the page and its workers exchange.

export const LANGUAGES = ["assemblyscript", "wat"] as const;
export const LEVELS = ["O1", "O2", "O3", "O3s", "Os", "Oz"] as const;
export const RUNTIMES = ["incremental", "minimal", "stub"] as const;

/** The name under which asc, and so the report, knows the editor's text. */
export const SOURCE_NAME = "main.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** What Whittle is told. */
export interface Settings {
  level: (typeof LEVELS)[number];
  skip: string[];
}

/** What asc is told. */
export interface Compilation {
  source: string;
  level: Settings["level"];
  runtime: (typeof RUNTIMES)[number];
  simd: boolean;
}

/** All that the visitor chooses, and all that a link or a stored draft holds. */
export interface Draft extends Settings, Compilation {
  language: (typeof LANGUAGES)[number];
  /** The export to time, and its arguments as they were typed. */
  entry: string;
  args: string;
}

/** An exported function. Its types are spelled as in its source. */
export interface Signature {
  name: string;
  parameters: { name?: string; type: string; isOptional?: boolean }[];
  result: string;
}

/** How to call a module that asc made. */
export interface Bindings {
  /** The text of asc's ES module, which exports `instantiate`. */
  code: string;
  signatures: Signature[];
}

/** A module as Whittle is given it. */
export interface InputModule {
  binary: Bytes;
  /** Whether these are the very bytes of the visitor's file. */
  isAsGiven?: boolean;
  sourceMap?: string;
  features?: string[];
  bindings?: Bindings;
}

/** One of the builds that are compared. */
export interface Variant {
  kind: "input" | "baseline" | "whittle";
  label: string;
  binary: Bytes;
  gzipped: number;
  optimizingMs?: number;
}

/** A compiler's message. */
export interface Problem {
  severity: "error" | "warning" | "info";
  message: string;
  /** Offsets into the editor's text, if it is about that. */
  range?: { from: number; to: number };
  /** The file and line, if it arose in the library. */
  libraryPlace?: string;
}

/** A function's code after a pass that changed it. */
export interface Step {
  pass: string;
  before: string;
  text: string;
}

export const isSsa = (text: string) => /^b\d/.test(text);

/** Counted from 1. */
export const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;
