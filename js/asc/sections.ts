// asc says only at the end whether it wants names and a source map's URL. Both are custom sections
// after the code, so adding or removing them moves no offset and needs no second run of the core.

const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;

function readLength(binary: Uint8Array, offset: number): { start: number; end: number } {
  let length = 0;
  let start = offset;
  for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    byte = binary[start++] ?? 0;
    length += (byte & 0x7f) * 2 ** shift;
  }
  return { start, end: start + length };
}

function withLength(bytes: Iterable<number>): number[] {
  const contents = [...bytes];
  const prefix = [];
  let rest = contents.length;
  for (; rest >= 0x80; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
  return [...prefix, rest, ...contents];
}

function join(first: Uint8Array, second: ArrayLike<number>): Uint8Array {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

export function withoutNames(binary: Uint8Array): Uint8Array {
  for (let offset = HEADER_BYTES; offset < binary.length;) {
    const { start, end } = readLength(binary, offset + 1);
    if (binary[offset] === CUSTOM_SECTION) {
      const name = readLength(binary, start);
      if (new TextDecoder().decode(binary.subarray(name.start, name.end)) === "name") {
        return join(binary.subarray(0, offset), binary.subarray(end));
      }
    }
    offset = end;
  }
  return binary;
}

export function withSourceMapUrl(binary: Uint8Array, url: string): Uint8Array {
  const encode = (text: string) => withLength(new TextEncoder().encode(text));
  const payload = [...encode("sourceMappingURL"), ...encode(url)];
  return join(binary, [CUSTOM_SECTION, ...withLength(payload)]);
}
