// Builds and takes apart binaries that no assembler would write. Parts are nested arrays of bytes.

export const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
export const SECTION = { type: 1, function: 3, memory: 5, export: 7, code: 10, data: 11 };

export const leb = (number) =>
  number < 128 ? [number] : [(number % 128) + 128, ...leb(Math.floor(number / 128))];
/** In five bytes, as linkers leave it. */
export const paddedLeb = (number) =>
  [0, 7, 14, 21].map((shift) => ((number >> shift) & 127) | 128).concat(0);

export const bytesOf = (...parts) => Uint8Array.from(parts.flat(Infinity));
export const sized = (...parts) => [leb(parts.flat(Infinity).length), parts];
export const vector = (items) => [leb(items.length), items];
export const name = (text) => sized([...Buffer.from(text)]);
export const section = (id, ...parts) => [id, sized(parts)];
export const custom = (title, ...parts) => section(0, name(title), parts);
export const moduleOf = (...sections) => bytesOf(HEADER, sections);

/** The sections of a module with one function, which has no parameters or results. */
export const oneFunction = (...body) => [
  section(SECTION.type, vector([[0x60, 0, 0]])),
  section(SECTION.function, vector([0])),
  section(SECTION.code, vector([sized(body)])),
];

/** Each section's id, or for a custom section its name. */
export function sectionsOf(binary) {
  let offset = HEADER.length;
  const readLeb = () =>
    binary[offset] < 128 ? binary[offset++] : binary[offset++] - 128 + 128 * readLeb();
  const sections = [];
  while (offset < binary.length) {
    const id = binary[offset++];
    const end = readLeb() + offset;
    const length = id === 0 ? readLeb() : 0;
    sections.push(id || Buffer.from(binary.subarray(offset, offset + length)).toString());
    offset = end;
  }
  return sections;
}
