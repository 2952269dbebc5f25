// The text format, by wasm-tools. The build copies its core module from the Bytecode Alliance's jco,
// and this calls its `parse` by the component model's canonical ABI.

import { compileAssembler } from "#host";
import { messageOf, WhittleError } from "../error.js";

type Refusal = Pick<WhittleError, "code" | "message" | "functionIndex" | "functionName">;

interface Assembler {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cabi_realloc(old: number, oldBytes: number, alignment: number, bytes: number): number;
  /** Returns the address of a `result<list<u8>, string>`. */
  "local:wasm-tools/tools#parse"(text: number, bytes: number): number;
}

// It asks WASI only for a seed for its hash tables, and zeros will do.
const SUCCEEDS = new Proxy({}, { get: () => () => 0 });

function parse(module: WebAssembly.Module, text: string): Uint8Array | string {
  // An instance for each call, because its memory would never shrink.
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: SUCCEEDS });
  const assembler = instance.exports as unknown as Assembler;
  const { memory } = assembler;
  assembler._initialize();

  const encoded = new TextEncoder().encode(text);
  const input = assembler.cabi_realloc(0, 0, 1, encoded.length) >>> 0;
  new Uint8Array(memory.buffer).set(encoded, input);
  const reply = assembler["local:wasm-tools/tools#parse"](input, encoded.length) >>> 0;

  const view = new DataView(memory.buffer, reply);
  const output = new Uint8Array(memory.buffer, view.getUint32(4, true), view.getUint32(8, true));
  return view.getUint8(0) === 0 ? output.slice() : new TextDecoder().decode(output);
}

/** A refusal that opens with the line and the column of the index `at` in `text`. */
export function errorInText(
  text: string,
  at: number,
  { code, message, functionIndex, functionName }: Refusal,
): WhittleError {
  const lines = text.slice(0, at).split(/\r\n|\r|\n/);
  const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  const details = { functionIndex, functionName, line, column };
  return new WhittleError(code, `${line}:${column}: ${message}`, details);
}

// The reply is Rust's debugging form of the error. It quotes the faulty line first.
const COMPLAINT =
  /^.*Span \{ offset: (\d+) \}, kind: (?:Custom\("(.*)"\)|Lex\((.*)\)) \} \}\) \}$/s;

/** "InvalidStringEscape('q')" becomes "invalid string escape ('q')". */
const inWords = (variant: string) =>
  variant.replace(/^\w+/, (name) => `${name.replace(/\B(?=[A-Z])/g, " ").toLowerCase()} `).trim();

function toError(text: string, complaint: string): WhittleError {
  const [, bytes, quoted, variant = ""] = COMPLAINT.exec(complaint) ?? [];
  if (bytes === undefined) return new WhittleError("malformed", complaint);
  const before = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, +bytes));
  const reason = quoted?.replace(/\\(["'\\])/g, "$1") ?? inWords(variant);
  const message = `the text does not parse: ${reason}`;
  return errorInText(text, before.length, { code: "malformed", message });
}

/** Encodes text exactly as it is written, with its names. It is not validated. */
export function assemble(text: string): Uint8Array {
  const module = compileAssembler();
  let outcome;
  try {
    outcome = parse(module, text);
  } catch (cause) {
    const code = cause instanceof RangeError ? "out-of-memory" : "internal";
    throw new WhittleError(code, `The assembler failed: ${messageOf(cause)}`, { cause });
  }
  if (typeof outcome === "string") throw toError(text, outcome);
  return outcome;
}
