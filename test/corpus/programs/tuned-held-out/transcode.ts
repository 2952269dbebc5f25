// Text on its way through a mail system: code points to UTF-8, to Base64, and back again.

const CODE_POINTS = 600;
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = memory.data(64), VALUES = memory.data(128);
const TEXT = memory.data(CODE_POINTS * 4 + 4), ENCODED = memory.data(CODE_POINTS * 6);

let cursor: usize = 0;

@inline function put(byte: u32): void { store<u8>(cursor++, byte); }
@inline function take(): u32 { return load<u8>(cursor++); }

function putCodePoint(point: u32): void {
  if (point < 0x80) return put(point);
  if (point < 0x800) put(0xc0 | (point >> 6));
  else {
    if (point < 0x10000) put(0xe0 | (point >> 12));
    else {
      put(0xf0 | (point >> 18));
      put(0x80 | ((point >> 12) & 63));
    }
    put(0x80 | ((point >> 6) & 63));
  }
  put(0x80 | (point & 63));
}

function takeCodePoint(): u32 {
  const first = take();
  if (first < 0x80) return first;
  const length = clz(~(first << 24));
  let point = first & (0x7f >> length);
  for (let i: u32 = 1; i < length; i++) point = (point << 6) | (take() & 63);
  return point;
}

function toBase64(from: usize, end: usize): void {
  for (; from < end; from += 3) {
    const group = bswap(load<u32>(from)) >> 8;
    for (let shift = 18; shift >= 0; shift -= 6) put(load<u8>(DIGITS + ((group >> shift) & 63)));
  }
}

function fromBase64(from: usize, end: usize): void {
  for (; from < end; from += 4) {
    let group: u32 = 0;
    for (let i = 0; i < 4; i++) group = (group << 6) | load<u8>(VALUES + load<u8>(from + i));
    put(group >> 16);
    put(group >> 8);
    put(group);
  }
}

export function roundTrip(seed: u32): u32 {
  cursor = TEXT;
  for (let i = 0; i < CODE_POINTS; i++) {
    seed = seed * 214013 + 2531011;
    putCodePoint(i % 16 < 12 ? 32 + (seed >> 26) : 0x80 + (seed >> (15 + (i & 3) * 2)));
  }
  const textEnd = cursor;
  cursor = ENCODED;
  toBase64(TEXT, textEnd);
  const encodedEnd = cursor;
  cursor = TEXT;
  fromBase64(ENCODED, encodedEnd);

  let hash: u32 = 0;
  for (cursor = TEXT; cursor < textEnd; ) hash = hash * 31 + takeCodePoint();
  return hash;
}

export function run(n: i32): i32 {
  for (let i = 0; i < 64; i++) {
    store<u8>(DIGITS + i, ALPHABET.charCodeAt(i));
    store<u8>(VALUES + ALPHABET.charCodeAt(i), i);
  }
  let sum: u32 = 0;
  for (let i = 0; i < n; i++) sum = rotl(sum, 7) ^ roundTrip(i);
  return sum;
}
