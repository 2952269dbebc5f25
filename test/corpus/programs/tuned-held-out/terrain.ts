// Chunks of terrain from octaves of gradient noise.

const CHUNK = 32;
const PERMUTATION = memory.data(512);

export const heights = new StaticArray<f32>(CHUNK * CHUNK);
let octaves = 4;
let persistence: f32 = 0.5;

export function configure(count: i32, falloff: f32): void {
  octaves = count;
  persistence = falloff;
}

function shuffle(seed: u32): void {
  for (let i = 0; i < 256; i++) {
    seed = seed * 134775813 + 1;
    const j = (seed >> 16) % (i + 1);
    store<u8>(PERMUTATION + i, load<u8>(PERMUTATION + j));
    store<u8>(PERMUTATION + j, i);
  }
  memory.copy(PERMUTATION + 256, PERMUTATION, 256);
}

@inline function permute(i: i32): i32 { return load<u8>(PERMUTATION + i); }
@inline function lerp(a: f32, b: f32, t: f32): f32 { return a + t * (b - a); }
function fade(t: f32): f32 { return t * t * t * (t * (t * 6 - 15) + 10); }

function gradient(hash: i32, x: f32, y: f32): f32 {
  switch (hash & 7) {
    case 0: return x + y;
    case 1: return y - x;
    case 2: return x - y;
    case 3: return -x - y;
    case 4: return x;
    case 5: return -x;
    case 6: return y;
    default: return -y;
  }
}

function noise(x: f32, y: f32): f32 {
  const column = <i32>floor(x) & 255, row = <i32>floor(y) & 255;
  x -= floor(x);
  y -= floor(y);
  const a = permute(column) + row, b = permute(column + 1) + row, u = fade(x);
  const near = lerp(gradient(permute(a), x, y), gradient(permute(b), x - 1, y), u);
  const far = lerp(gradient(permute(a + 1), x, y - 1), gradient(permute(b + 1), x - 1, y - 1), u);
  return lerp(near, far, fade(y));
}

function heightAt(x: f32, y: f32): f32 {
  let height: f32 = 0, amplitude: f32 = 1;
  for (let i = 0; i < octaves; i++, x *= 2, y *= 2, amplitude *= persistence) height += amplitude * noise(x, y);
  return height;
}

/** Returns how many cells lie above the sea. */
export function generate(chunkX: i32, chunkY: i32): i32 {
  let land = 0;
  for (let y = 0; y < CHUNK; y++) {
    for (let x = 0; x < CHUNK; x++) {
      const height = heightAt(<f32>(chunkX * CHUNK + x) * 0.021, <f32>(chunkY * CHUNK + y) * 0.021);
      unchecked((heights[y * CHUNK + x] = height));
      land += i32(height > 0);
    }
  }
  return land;
}

export function run(n: i32): i32 {
  shuffle(2024);
  configure(5, 0.45);
  let sum = 0;
  for (let i = 0; i < n; i++) sum = sum * 31 + generate(i & 31, i >> 5) + <i32>(heights[i & 1023] * 1000);
  return sum;
}
