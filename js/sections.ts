// The outermost layer of the binary format, which modules and components share.

export const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;

export interface Section {
  id: number;
  /** The offset of its id. Its contents run from `start` to `end`, which may be past the file. */
  offset: number;
  start: number;
  end: number;
}

/** An unsigned LEB128 number, and the offset after it. */
export function readNumber(binary: Uint8Array, offset: number): { value: number; next: number } {
  let value = 0;
  let next = offset;
  for (let shift = 0, byte = 0x80; byte >= 0x80 && shift < 32; shift += 7) {
    byte = binary[next++] ?? 0;
    value += (byte & 0x7f) * 2 ** shift;
  }
  return { value, next };
}

export function readName(binary: Uint8Array, offset: number): { name: string; next: number } {
  const { value: length, next: start } = readNumber(binary, offset);
  const next = start + length;
  return { name: new TextDecoder().decode(binary.subarray(start, next)), next };
}

export function* sectionsOf(binary: Uint8Array): Generator<Section> {
  for (let offset = HEADER_BYTES; offset < binary.length;) {
    const { value: length, next: start } = readNumber(binary, offset + 1);
    yield { id: binary[offset] ?? 0, offset, start, end: start + length };
    offset = start + length;
  }
}

/** The first custom section of this name. Its `start` is after the name. */
export function findCustomSection(binary: Uint8Array, wanted: string): Section | undefined {
  for (const section of sectionsOf(binary)) {
    if (section.id !== CUSTOM_SECTION) continue;
    const { name, next } = readName(binary, section.start);
    if (name === wanted) return { ...section, start: next };
  }
  return undefined;
}

export function join(parts: readonly ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export function withLength(contents: Uint8Array): Uint8Array {
  const prefix = [];
  let rest = contents.length;
  for (; rest >= 0x80; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
  return join([prefix, [rest], contents]);
}

export function withoutNames(binary: Uint8Array): Uint8Array {
  const names = findCustomSection(binary, "name");
  return names ? join([binary.subarray(0, names.offset), binary.subarray(names.end)]) : binary;
}

export function withSourceMapUrl(binary: Uint8Array, url: string): Uint8Array {
  const encode = (text: string) => withLength(new TextEncoder().encode(text));
  const payload = join([encode("sourceMappingURL"), encode(url)]);
  return join([binary, [CUSTOM_SECTION], withLength(payload)]);
}
