// `gcd` ends in a call to itself, which becomes a
// loop. The loop in `mix` always has four
// iterations, so -O3 unrolls it.

function gcd(a: u32, b: u32): u32 {
  return b == 0 ? a : gcd(b, a % b);
}

function mix(value: u32): u32 {
  let hash: u32 = 2166136261;
  for (let byte: u32 = 0; byte < 4; byte++) {
    hash ^= (value >> (8 * byte)) & 255;
    hash *= 16777619;
  }
  return hash;
}

export function run(pairs: u32 = 1000): u32 {
  let coprime: u32 = 0;
  for (let i: u32 = 0; i < pairs; i++) {
    if (gcd(mix(i), mix(~i)) == 1) coprime++;
  }
  return coprime;
}
