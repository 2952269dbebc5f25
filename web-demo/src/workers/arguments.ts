// Reads the arguments that the visitor typed, by the export's types. A value that does not fit is
// refused, because the engine would silently wrap or truncate it.

import { formatCount, formatSignature, messageOf, plural } from "../format.js";
import type { Signature } from "../model.js";

// A string, a bracket, a word, or a quote that is never closed. Commas only separate.
const TOKEN = /"(?:\\.|[^"\\])*"|[[\]"]|[^\s,[\]"]+/g;

function fail(message: string): never {
  throw new Error(message);
}

/** Undefined unless the word is a whole number. It may end in JavaScript's `n`. */
function wholeNumberOf(word: string): bigint | undefined {
  const [, sign, digits] = /^([+-]?)(\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)n?$/i.exec(word) ?? [];
  if (digits) return sign === "-" ? -BigInt(digits) : BigInt(digits);
  return Number.isSafeInteger(Number(word)) ? BigInt(Number(word)) : undefined;
}

function elementTypeOf(type: string): string | undefined {
  const [, kind, bits] = /^(Int|Uint|Float)(\d+)(?:Clamped)?Array$/.exec(type) ?? [];
  if (kind && bits) return kind.charAt(0).toLowerCase() + bits;
  return /^(?:Static)?Array<(.+)>$/.exec(type)?.[1];
}

class ArgumentReader {
  /** The last comes first. */
  private readonly tokens: string[];

  constructor(
    text: string,
    private readonly isSignless: boolean,
  ) {
    this.tokens = (text.match(TOKEN) ?? []).toReversed();
  }

  get hasMore(): boolean {
    return this.tokens.length > 0;
  }

  read(fullType: string): unknown {
    const type = fullType.replace(/ \| null$/, "");
    const word = this.tokens.pop() ?? fail("a list lacks its ]");
    if (word === "null" && type !== fullType) return null;
    if (/^[iu](\d+|size)$/.test(type)) return this.readInteger(word, type);
    if (type === "f32" || type === "f64") return readFloat(word, type);
    if (type === "bool") return readBoolean(word);
    if (type === "string") return readString(word);
    const element = elementTypeOf(type) ?? fail(`the playground cannot make a ${type}`);
    if (word !== "[") fail(`${word} is not a list, such as [1, 2]`);
    const items = [];
    while (this.tokens.at(-1) !== "]") items.push(this.read(element));
    this.tokens.pop();
    return items;
  }

  private readInteger(word: string, type: string): number | bigint {
    const value = wholeNumberOf(word) ?? fail(`${word} is not a whole number`);
    const bits = type.endsWith("size") ? 32n : BigInt(type.slice(1));
    const isSigned = type.startsWith("i");
    const least = isSigned ? -(1n << (bits - 1n)) : 0n;
    const most = (1n << (isSigned && !this.isSignless ? bits - 1n : bits)) - 1n;
    if (value < least || value > most) fail(`${word} is outside ${type}'s ${least} to ${most}`);
    return bits === 64n ? value : Number(value);
  }
}

function readFloat(word: string, type: string): number {
  const value = Number(word);
  if (Number.isNaN(value) && word !== "NaN") fail(`${word} is not a number`);
  const rounded = type === "f32" ? Math.fround(value) : value;
  if (Math.abs(rounded) === Infinity && !word.endsWith("Infinity"))
    fail(`${word} is too large for an ${type}`);
  return value;
}

function readBoolean(word: string): boolean {
  if (!["true", "false", "1", "0"].includes(word)) fail(`${word} is neither true nor false`);
  return word === "true" || word === "1";
}

function readString(word: string): string {
  if (!/^".*"$/s.test(word)) fail(`${word} is not a string in double quotes`);
  return JSON.parse(word) as string;
}

/** WebAssembly's own integers are `signless`: they take a signed or an unsigned spelling. */
export function readArguments(text: string, signature: Signature, isSignless: boolean): unknown[] {
  const { parameters } = signature;
  const reader = new ArgumentReader(text, isSignless);
  const values = [];
  for (const [
    index,
    { name = `Argument ${index + 1}`, type, isOptional },
  ] of parameters.entries()) {
    if (!reader.hasMore && isOptional) break;
    if (!reader.hasMore) fail(`${name} is missing from the call of ${formatSignature(signature)}.`);
    try {
      values.push(reader.read(type));
    } catch (cause) {
      throw new Error(`${name}: ${messageOf(cause)}.`, { cause });
    }
  }
  const count = parameters.length;
  if (reader.hasMore)
    fail(
      `${signature.name} takes ${formatCount(count)} ${plural(count, "argument")}, and was given more.`,
    );
  return values;
}
