// Packets from a Mersenne Twister, checked with a table-driven CRC-32 and with Adler-32.

const STATE_WORDS = 624, SHIFT = 397;
const ADLER_MODULUS: u32 = 65521;

class Twister {
  static state: StaticArray<u32> = new StaticArray<u32>(STATE_WORDS);
  static index: i32 = STATE_WORDS;

  static seed(value: u32): void {
    for (let i = 0; i < STATE_WORDS; i++) {
      unchecked((Twister.state[i] = value));
      value = 1812433253 * (value ^ (value >> 30)) + i + 1;
    }
  }

  static refill(): void {
    const state = Twister.state;
    for (let i = 0; i < STATE_WORDS; i++) {
      const y = unchecked((state[i] & 0x80000000) | (state[(i + 1) % STATE_WORDS] & 0x7fffffff));
      unchecked((state[i] = state[(i + SHIFT) % STATE_WORDS] ^ (y >> 1) ^ (y & 1 ? 0x9908b0df : 0)));
    }
    Twister.index = 0;
  }

  static next(): u32 {
    if (Twister.index >= STATE_WORDS) Twister.refill();
    let y = unchecked(Twister.state[Twister.index++]);
    y ^= y >> 11;
    y ^= (y << 7) & 0x9d2c5680;
    y ^= (y << 15) & 0xefc60000;
    return y ^ (y >> 18);
  }
}

// Four tables, so that the CRC takes a word at a time.
const CRC = new StaticArray<u32>(4 * 256);
for (let i = 0; i < 256; i++) {
  let crc = <u32>i;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >> 1) : crc >> 1;
  CRC[i] = crc;
}
for (let i = 256; i < CRC.length; i++) CRC[i] = (CRC[i - 256] >> 8) ^ CRC[CRC[i - 256] & 255];

function crc32(bytes: Uint8Array, length: i32): u32 {
  let crc: u32 = ~0, i = 0;
  for (; i + 4 <= length; i += 4) {
    crc ^= load<u32>(bytes.dataStart + i);
    crc = unchecked(
      CRC[768 + (crc & 255)] ^ CRC[512 + ((crc >> 8) & 255)] ^ CRC[256 + ((crc >> 16) & 255)] ^ CRC[crc >> 24],
    );
  }
  for (; i < length; i++) crc = unchecked(CRC[(crc ^ bytes[i]) & 255]) ^ (crc >> 8);
  return ~crc;
}

/** A packet is too short for the sums to overflow. */
function adler32(bytes: Uint8Array, length: i32): u32 {
  let low: u32 = 1, high: u32 = 0;
  for (let i = 0; i < length; i++) {
    low += unchecked(bytes[i]);
    high += low;
  }
  return (high % ADLER_MODULUS << 16) | low % ADLER_MODULUS;
}

function fillPacket(bytes: Uint8Array): i32 {
  const length = 64 + (Twister.next() % 1400);
  for (let i = 0; i < length; i += 4) store<u32>(bytes.dataStart + i, Twister.next());
  return length;
}

export function run(n: i32): i32 {
  const packet = new Uint8Array(1500);
  Twister.seed(5489);
  let sum: u32 = 0;
  for (let i = 0; i < n; i++) {
    const length = fillPacket(packet);
    sum = rotl(sum, 1) + (crc32(packet, length) ^ adler32(packet, length));
  }
  return sum;
}
