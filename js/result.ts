/** The run-time costs that the report accounts for. "budget" marks a cheaper treatment. */
export type Subject = "retain" | "release" | "root" | "barrier" | "check" | "allocation" | "budget";

/** Known when the input has a source map. Lines and columns count from 1. */
export interface Location {
  source: string;
  line: number;
  column: number;
}

/** Why a cost stayed. */
export interface Remark {
  subject: Subject;
  inLoop: boolean;
  reason: string;
  /** For inlined library code, the user's line that called it. */
  location?: Location;
}

/** What one of the user's lines pays in a loop, by itself or in the library code that it calls. */
export interface Cost {
  subject: Subject;
  /** A sentence, as is `advice`. Names from the source stand between backticks. */
  reason: string;
  /** Absent if no change to the source is known to help. */
  advice?: string;
  function: string;
  /** The loops around it, with those of its callers. Recursion counts as one. */
  loopDepth: number;
  location?: Location;
  /** For a line that is in a loop only through its callers: the call in that loop, unless inlined. */
  calledAt?: Location;
}

export interface FunctionReport {
  name: string;
  /** Absent if Whittle made the function. */
  inputIndex?: number;
  /** Absent if the function was removed. */
  outputIndex?: number;
  bytesBefore: number;
  bytesAfter: number;
  removed: Record<Subject, number>;
  remarks: Remark[];
}

/** An exported function. Types are spelled as in the text format. */
export interface ExportReport {
  name: string;
  params: string[];
  results: string[];
}

export interface PassReport {
  name: string;
  milliseconds: number;
  /** The change in code size. An estimate for passes on SSA, which has no encoding. */
  bytes: number;
}

export interface Report {
  /** The recognised AssemblyScript runtime, or "". */
  runtime: string;
  /** The features that the input uses. */
  features: string[];
  exports: ExportReport[];
  removed: Record<Subject, number>;
  /** Empty without the option `stats`. */
  passes: PassReport[];
  /** Without the option `stats`, only the functions that went over a budget. */
  functions: FunctionReport[];
  /** One for each line, the dearest first. Empty without the option `stats`. */
  costs: Cost[];
  /** The kinds of cost that no pass looked for, so that `costs` may lack them. */
  unexamined: Subject[];
}

export interface Dump {
  pass: string;
  function: string;
  text: string;
}

export interface Result {
  binary: Uint8Array<ArrayBuffer>;
  /** JSON. Present if the options had a source map. */
  sourceMap?: string;
  /** Present if the options asked for it. */
  text?: string;
  warnings: string[];
  dumps: Dump[];
  report: Report;
}

export interface PassDescription {
  name: string;
  summary: string;
}
