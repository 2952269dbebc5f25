import { WhittleError } from "./error.js";

/** The part of `binaryen.Module` that the API needs. */
export interface BinaryenModule {
  emitBinary(): Uint8Array;
}

/** A module: its bytes, its text (as a string or the bytes of a file), or a `binaryen.Module`. */
export type Input = ArrayBuffer | ArrayBufferView | string | BinaryenModule;

/** An input as binary, or as text that is yet to be assembled. */
export type Source = Uint8Array | string;

const WASM_MAGIC = [0x00, 0x61, 0x73, 0x6d];
const TEXT_START = /^\s*(\(|;;)/;

/** Editors and shells save text as UTF-8 or UTF-16, and the byte order mark tells which. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

export const decodeText = (bytes: Uint8Array) => new TextDecoder(encodingOf(bytes)).decode(bytes);

function decodeIfText(bytes: Uint8Array): Source {
  if (WASM_MAGIC.every((byte, index) => bytes[index] === byte)) return bytes;
  // The core names any other kind of file in its refusal.
  if (!TEXT_START.test(decodeText(bytes))) return bytes;
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const message = `The text is not valid ${encoding.toUpperCase()}. Save it as UTF-8.`;
    throw new WhittleError("malformed", message, { cause });
  }
}

export function readInput(input: unknown): Source {
  if (typeof input === "string") {
    if (/\p{Surrogate}/u.test(input)) {
      throw new WhittleError("malformed", "The text has half of a surrogate pair");
    }
    if (TEXT_START.test(input)) return input.replace(/^\uFEFF/, "");
    throw new WhittleError("not-wasm", "A string must hold the text of a module, not its path");
  }
  if (ArrayBuffer.isView(input)) {
    return decodeIfText(new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
  }
  if (typeof input === "object" && input !== null) {
    // `instanceof` would miss a buffer from another realm.
    if ("byteLength" in input) return decodeIfText(new Uint8Array(input as ArrayBuffer));
    if ("emitBinary" in input) return (input as BinaryenModule).emitBinary();
  }
  throw new WhittleError("not-wasm", "The input must be bytes, text or a binaryen.Module");
}
