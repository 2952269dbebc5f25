// A decoder in the manner of DEFLATE: canonical Huffman codes for literals, and copies from the
// output so far. Every string of bits is a valid stream, so its input is noise.

const SYMBOLS = 272, FIRST_MATCH = 256, MAX_BITS = 10;
const INPUT_BYTES = 8192, OUTPUT_BYTES = 4096, LONGEST_MATCH = 64;
const MATCH_BASE: StaticArray<u8> = [3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 23, 27, 31];
const MATCH_EXTRA_BITS: StaticArray<u8> = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2];

class BitReader {
  private buffer: u32 = 0;
  private count: i32 = 0;

  constructor(private data: Uint8Array, private position: i32) {}

  peek(bits: i32): u32 {
    while (this.count < bits) {
      this.buffer |= <u32>unchecked(this.data[this.position++ & (INPUT_BYTES - 1)]) << this.count;
      this.count += 8;
    }
    return this.buffer & ((1 << bits) - 1);
  }

  @inline consume(bits: i32): void {
    this.buffer >>= bits;
    this.count -= bits;
  }

  read(bits: i32): u32 {
    const value = this.peek(bits);
    this.consume(bits);
    return value;
  }
}

function reverseBits(code: i32, length: i32): i32 {
  let reversed = 0;
  for (let i = 0; i < length; i++, code >>= 1) reversed = (reversed << 1) | (code & 1);
  return reversed;
}

class Huffman {
  /** For each string of MAX_BITS bits, the symbol that it starts with and that symbol's length. */
  private table: StaticArray<u16> = new StaticArray<u16>(1 << MAX_BITS);

  constructor(lengths: StaticArray<u8>) {
    for (let length = 1, code = 0; length <= MAX_BITS; length++, code <<= 1) {
      for (let symbol = 0; symbol < lengths.length; symbol++) {
        if (lengths[symbol] != length) continue;
        for (let i = reverseBits(code++, length); i < 1 << MAX_BITS; i += 1 << length) {
          this.table[i] = <u16>((symbol << 4) | length);
        }
      }
    }
  }

  decode(reader: BitReader): i32 {
    const entry = <i32>unchecked(this.table[reader.peek(MAX_BITS)]);
    reader.consume(entry & 15);
    return entry >> 4;
  }
}

function inflate(reader: BitReader, codes: Huffman, output: Uint8Array): i32 {
  let size = 0;
  while (size < OUTPUT_BYTES) {
    const symbol = codes.decode(reader);
    if (symbol < FIRST_MATCH) {
      unchecked((output[size++] = symbol));
      continue;
    }
    const kind = symbol - FIRST_MATCH;
    let length = <i32>unchecked(MATCH_BASE[kind]) + reader.read(unchecked(MATCH_EXTRA_BITS[kind]));
    const distance = 1 + <i32>reader.read(9);
    if (distance > size) continue;
    for (; length > 0; length--, size++) unchecked((output[size] = output[size - distance]));
  }
  return size;
}

export function run(n: i32): i32 {
  // A complete code: 16 symbols of 6 bits, 32 of 7, 96 of 8 and 128 of 10.
  const lengths = new StaticArray<u8>(SYMBOLS);
  for (let i = 0; i < SYMBOLS; i++) lengths[i] = i >= FIRST_MATCH ? 6 : i < 32 ? 7 : i < 128 ? 8 : 10;
  const codes = new Huffman(lengths);
  const input = new Uint8Array(INPUT_BYTES), output = new Uint8Array(OUTPUT_BYTES + LONGEST_MATCH);
  for (let i = 0, seed = 1; i < INPUT_BYTES; i++) input[i] = (seed = seed * 1664525 + 1013904223) >> 24;

  let sum = 0;
  for (let i = 0; i < n; i++) {
    const size = inflate(new BitReader(input, i * 97), codes, output);
    sum = sum * 31 + size + load<i32>(output.dataStart + size - 4);
  }
  return sum;
}
