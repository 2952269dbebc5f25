// SHA-256 with its state in globals, hashing a chain of messages.

const K = memory.data(64 * 4), W = memory.data(64 * 4);
const INITIAL = memory.data(8 * 4);
const MESSAGE_BYTES = 200;
const MESSAGE = memory.data(MESSAGE_BYTES), LAST_BLOCK = memory.data(64);

let h0: u32, h1: u32, h2: u32, h3: u32, h4: u32, h5: u32, h6: u32, h7: u32;

function fraction(root: f64): u32 { return <u32>((root - floor(root)) * 4294967296.0); }

/** The constants are the fractions of the roots of the first primes. */
function computeConstants(): void {
  for (let candidate = 2, found = 0; found < 64; candidate++) {
    let divisor = 2;
    while (candidate % divisor) divisor++;
    if (divisor < candidate) continue;
    if (found < 8) store<u32>(INITIAL + (found << 2), fraction(sqrt(<f64>candidate)));
    store<u32>(K + (found++ << 2), fraction(Math.cbrt(candidate)));
  }
}

@inline function word(base: usize, index: i32): u32 { return load<u32>(base + (index << 2)); }
function choose(x: u32, y: u32, z: u32): u32 { return (x & y) ^ (~x & z); }
function majority(x: u32, y: u32, z: u32): u32 { return (x & y) ^ (x & z) ^ (y & z); }
function sum0(x: u32): u32 { return rotr(x, 2) ^ rotr(x, 13) ^ rotr(x, 22); }
function sum1(x: u32): u32 { return rotr(x, 6) ^ rotr(x, 11) ^ rotr(x, 25); }
function sigma0(x: u32): u32 { return rotr(x, 7) ^ rotr(x, 18) ^ (x >> 3); }
function sigma1(x: u32): u32 { return rotr(x, 17) ^ rotr(x, 19) ^ (x >> 10); }

function compress(block: usize): void {
  for (let i = 0; i < 16; i++) store<u32>(W + (i << 2), bswap(word(block, i)));
  for (let i = 16; i < 64; i++) {
    const mixed = sigma1(word(W, i - 2)) + word(W, i - 7) + sigma0(word(W, i - 15));
    store<u32>(W + (i << 2), mixed + word(W, i - 16));
  }
  let a = h0, b = h1, c = h2, d = h3, e = h4, f = h5, g = h6, h = h7;
  for (let i = 0; i < 64; i++) {
    const t1 = h + sum1(e) + choose(e, f, g) + word(K, i) + word(W, i);
    const t2 = sum0(a) + majority(a, b, c);
    h = g; g = f; f = e; e = d + t1;
    d = c; c = b; b = a; a = t1 + t2;
  }
  h0 += a; h1 += b; h2 += c; h3 += d;
  h4 += e; h5 += f; h6 += g; h7 += h;
}

export function digest(input: usize, length: i32, output: usize): void {
  h0 = word(INITIAL, 0); h1 = word(INITIAL, 1); h2 = word(INITIAL, 2); h3 = word(INITIAL, 3);
  h4 = word(INITIAL, 4); h5 = word(INITIAL, 5); h6 = word(INITIAL, 6); h7 = word(INITIAL, 7);
  let left = length;
  for (; left >= 64; left -= 64, input += 64) compress(input);

  memory.fill(LAST_BLOCK, 0, 64);
  memory.copy(LAST_BLOCK, input, left);
  store<u8>(LAST_BLOCK + left, 0x80);
  if (left >= 56) {
    compress(LAST_BLOCK);
    memory.fill(LAST_BLOCK, 0, 64);
  }
  store<u64>(LAST_BLOCK, bswap(<u64>length << 3), 56);
  compress(LAST_BLOCK);

  store<u32>(output, bswap(h0), 0); store<u32>(output, bswap(h1), 4);
  store<u32>(output, bswap(h2), 8); store<u32>(output, bswap(h3), 12);
  store<u32>(output, bswap(h4), 16); store<u32>(output, bswap(h5), 20);
  store<u32>(output, bswap(h6), 24); store<u32>(output, bswap(h7), 28);
}

export function run(n: i32): i32 {
  computeConstants();
  for (let i = 0; i < n; i++) digest(MESSAGE, MESSAGE_BYTES - (i & 127), MESSAGE + (i & 31));
  return h0;
}
