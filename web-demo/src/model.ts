// The data that the page and its workers exchange.

export const LANGUAGES = ["assemblyscript", "wat"] as const;
export const LEVELS = ["O1", "O2", "O3", "O3s", "Os", "Oz"] as const;

/** The name under which asc, and so the report, knows the editor's text. */
export const SOURCE_NAME = "main.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Settings {
  level: (typeof LEVELS)[number];
  skip: string[];
}

/** All that the visitor chooses, and all that a link holds. */
export interface Draft extends Settings {
  language: (typeof LANGUAGES)[number];
  source: string;
  /** The export to time, and its arguments as they were typed. */
  entry: string;
  args: string;
}

/** A module as Whittle is given it. */
export interface InputModule {
  binary: Bytes;
  sourceMap?: string;
  features?: string[];
}

/** One of the builds that are compared. */
export interface Variant {
  kind: "input" | "baseline" | "whittle";
  label: string;
  binary: Bytes;
  gzipped: number;
  optimizingMs?: number;
}

/** A compiler's message about the editor's text. */
export interface Problem {
  severity: "error" | "warning" | "info";
  message: string;
  from: number;
  to: number;
}

/** A function's code after a pass that changed it. */
export interface Step {
  pass: string;
  text: string;
}

export const isSsa = ({ text }: Step) => /^b\d/.test(text);
