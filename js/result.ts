/** The run-time costs that the report accounts for. "budget" marks a cheaper treatment. */
export type Subject = "retain" | "release" | "root" | "barrier" | "check" | "allocation" | "budget";

/** Why a cost stayed. */
export interface Remark {
  subject: Subject;
  inLoop: boolean;
  reason: string;
  /** Known when the input has a source map. Lines and columns count from 1. */
  location?: { source: string; line: number; column: number };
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
  removed: Record<Subject, number>;
  /** Empty without the option `stats`. */
  passes: PassReport[];
  /** Without the option `stats`, only the functions that went over a budget. */
  functions: FunctionReport[];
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
