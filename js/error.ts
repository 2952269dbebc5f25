export type ErrorCode =
  | "not-wasm"
  | "malformed"
  | "invalid"
  | "unsupported"
  | "limit"
  | "bad-option"
  | "bad-source-map"
  | "out-of-memory"
  | "missing-file"
  | "internal";

export interface ErrorDetails {
  offset?: number;
  functionIndex?: number;
  functionName?: string;
  line?: number;
  column?: number;
  cause?: unknown;
}

/** A refusal. The optimizer stays usable after it. */
export class WhittleError extends Error {
  override readonly name = "WhittleError";
  readonly code: ErrorCode;
  /** The byte of the input at which the fault was found. */
  readonly offset?: number;
  readonly functionIndex?: number;
  readonly functionName?: string;
  /** For text, these take the place of `offset`. Both count from 1. */
  readonly line?: number;
  readonly column?: number;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.offset = details.offset;
    this.functionIndex = details.functionIndex;
    this.functionName = details.functionName;
    this.line = details.line;
    this.column = details.column;
  }
}

export function detailsOf(error: WhittleError): ErrorDetails {
  const { offset, functionIndex, functionName, line, column } = error;
  return { offset, functionIndex, functionName, line, column };
}

/** One of the package's own files is not where its script looks, as happens in a bundle. */
export function missingFile(name: string, place: string, cause: unknown): WhittleError {
  const message =
    `Cannot load Whittle's ${name} from ${place} (${messageOf(cause)}). If this script is a ` +
    `bundle, copy node_modules/whittle-wasm/dist/${name} beside it.`;
  return new WhittleError("missing-file", message, { cause });
}

export function messageOf(error: unknown): string {
  // Binaryen's exceptions have a message, but are not Errors.
  const hasMessage = typeof error === "object" && error !== null && "message" in error;
  return String(hasMessage ? error.message : error);
}

/** The message with its place in the input, for people. */
export function describeError(error: unknown): string {
  if (!(error instanceof WhittleError)) return messageOf(error);
  const inFunction = error.functionName ?? error.functionIndex;
  const place = [
    ...(inFunction === undefined ? [] : [`in function ${inFunction}`]),
    ...(error.offset === undefined ? [] : [`at byte 0x${error.offset.toString(16)}`]),
  ];
  return place.length > 0 ? `${error.message} (${place.join(", ")})` : error.message;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const above = row;
    let left = i + 1;
    row = above.map((cost, j) => {
      if (j === 0) return left;
      const replace = (above[j - 1] ?? 0) + (a[i] === b[j - 1] ? 0 : 1);
      return (left = Math.min(replace, cost + 1, left + 1));
    });
  }
  return row[b.length] ?? 0;
}

/** Refuses a name, and suggests the nearest of those that are `known` if it is close. */
export function unknownName(kind: string, name: string, known: readonly string[]): WhittleError {
  const distance = (other: string) => editDistance(name.toLowerCase(), other.toLowerCase());
  const nearest = known.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  // A name of which more than a third would have to change is no slip of the pen.
  const isClose = 3 * distance(nearest) <= Math.max(3, name.replace(/^-+/, "").length);
  const hint = isClose ? `. Did you mean "${nearest}"?` : "";
  return new WhittleError("bad-option", `Unknown ${kind} "${name}"${hint}`);
}
