// The ChaCha20 stream cipher, whose loops all have constant counts.

const BLOCK_BYTES = 64, MESSAGE_BYTES = 1024;

const input = new StaticArray<u32>(16), block = new StaticArray<u32>(16);
const message = new StaticArray<u8>(MESSAGE_BYTES);

function quarterRound(x: StaticArray<u32>, a: i32, b: i32, c: i32, d: i32): void {
  x[a] += x[b]; x[d] = rotl(x[d] ^ x[a], 16);
  x[c] += x[d]; x[b] = rotl(x[b] ^ x[c], 12);
  x[a] += x[b]; x[d] = rotl(x[d] ^ x[a], 8);
  x[c] += x[d]; x[b] = rotl(x[b] ^ x[c], 7);
}

function nextBlock(): void {
  for (let i = 0; i < 16; i++) block[i] = input[i];
  for (let round = 0; round < 10; round++) {
    for (let i = 0; i < 4; i++) quarterRound(block, i, 4 + i, 8 + i, 12 + i);
    quarterRound(block, 0, 5, 10, 15);
    quarterRound(block, 1, 6, 11, 12);
    quarterRound(block, 2, 7, 8, 13);
    quarterRound(block, 3, 4, 9, 14);
  }
  for (let i = 0; i < 16; i++) block[i] += input[i];
  input[12]++;
}

function setUp(key: StaticArray<u32>, nonce: u32): void {
  input[0] = 0x61707865; input[1] = 0x3320646e; input[2] = 0x79622d32; input[3] = 0x6b206574;
  for (let i = 0; i < 8; i++) input[4 + i] = key[i];
  input[12] = input[13] = input[14] = 0;
  input[15] = nonce;
}

function encrypt(data: usize, length: i32): void {
  for (const end = data + length; data < end; data += BLOCK_BYTES) {
    nextBlock();
    for (let i = 0; i < 16; i++) store<u32>(data + (i << 2), load<u32>(data + (i << 2)) ^ block[i]);
  }
}

export function run(n: i32): i32 {
  const key: StaticArray<u32> = [1, 2, 3, 5, 8, 13, 21, 34];
  for (let nonce = 0; nonce < n; nonce++) {
    setUp(key, nonce);
    encrypt(changetype<usize>(message), MESSAGE_BYTES);
  }
  let sum = 0;
  for (let i = 0; i < MESSAGE_BYTES; i++) sum = sum * 31 + message[i];
  return sum;
}
