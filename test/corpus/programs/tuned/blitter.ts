// Software rendering into raw memory: a scrolling tile map, blended sprites and lines.

const WIDTH = 160, HEIGHT = 120, TILE = 8, SPRITE = 16;
const SCREEN = memory.data(WIDTH * HEIGHT * 4, 16);
const PALETTE = memory.data(16 * 4);
const TILES = memory.data(16 * TILE * TILE), MAP = memory.data(32 * 32);
const IMAGE = memory.data(SPRITE * SPRITE * 4);

let scrollX = 0, scrollY = 0;
let clipLeft = 0, clipTop = 0, clipRight = WIDTH, clipBottom = HEIGHT;

export function setClip(left: i32, top: i32, right: i32, bottom: i32): void {
  clipLeft = left; clipTop = top; clipRight = right; clipBottom = bottom;
}

@inline function pixelAt(x: i32, y: i32): usize { return SCREEN + ((y * WIDTH + x) << 2); }

function blend(under: u32, over: u32): u32 {
  const alpha = over >> 24, rest = 255 - alpha;
  const redBlue = ((over & 0xff00ff) * alpha + (under & 0xff00ff) * rest) >> 8;
  const green = ((over & 0xff00) * alpha + (under & 0xff00) * rest) >> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

function plot(x: i32, y: i32, colour: u32): void {
  if (x < clipLeft || x >= clipRight || y < clipTop || y >= clipBottom) return;
  store<u32>(pixelAt(x, y), colour);
}

function drawScanline(y: i32): void {
  const row = (y + scrollY) & 255;
  for (let x = 0; x < WIDTH; x++) {
    const column = (x + scrollX) & 255;
    const tile = <i32>load<u8>((row / TILE) * 32 + column / TILE, MAP);
    const shade = <i32>load<u8>(tile * TILE * TILE + (row % TILE) * TILE + (column % TILE), TILES);
    store<u32>(pixelAt(x, y), load<u32>(shade << 2, PALETTE));
  }
}

function drawSprite(left: i32, top: i32, flipped: bool): void {
  const right = min(left + SPRITE, clipRight), bottom = min(top + SPRITE, clipBottom);
  for (let y = max(top, clipTop); y < bottom; y++) {
    for (let x = max(left, clipLeft); x < right; x++) {
      const column = flipped ? SPRITE - 1 - (x - left) : x - left;
      const colour = load<u32>(((y - top) * SPRITE + column) << 2, IMAGE);
      if (colour >> 24) store<u32>(pixelAt(x, y), blend(load<u32>(pixelAt(x, y)), colour));
    }
  }
}

function drawLine(x: i32, y: i32, endX: i32, endY: i32, colour: u32): void {
  const dx = abs(endX - x), dy = -abs(endY - y);
  const stepX = x < endX ? 1 : -1, stepY = y < endY ? 1 : -1;
  for (let error = dx + dy; x != endX || y != endY; ) {
    plot(x, y, colour);
    const doubled = error << 1;
    if (doubled >= dy) { error += dy; x += stepX; }
    if (doubled <= dx) { error += dx; y += stepY; }
  }
}

function createArt(): void {
  for (let i = 0; i < 16; i++) store<u32>(i << 2, 0xff000000 | (i * 0x0f0b07), PALETTE);
  for (let i = 0; i < 16 * TILE * TILE; i++) store<u8>(i, (i * i + (i >> 6)) & 15, TILES);
  for (let i = 0; i < 32 * 32; i++) store<u8>(i, (i * 7 + (i >> 5)) & 15, MAP);
  for (let i = 0; i < SPRITE * SPRITE; i++) {
    const x = (i % SPRITE) - 8, y = i / SPRITE - 8;
    store<u32>(i << 2, (max(0, 255 - 4 * (x * x + y * y)) << 24) | ((i * 0x010305) & 0xffffff), IMAGE);
  }
}

export function drawFrame(time: i32): u32 {
  scrollX = time * 3;
  scrollY = time;
  for (let y = 0; y < HEIGHT; y++) drawScanline(y);
  for (let i = 0; i < 48; i++) drawSprite(((i * 37 + time) % 176) - 16, ((i * 53 + time * 2) % 136) - 16, (i & 1) != 0);
  for (let i = 0; i < 24; i++) drawLine(80, 60, ((i * 29 + time) % 200) - 20, ((i * 41) % 160) - 20, ~i);
  let hash: u32 = 0;
  for (let y = 0; y < HEIGHT; y++) hash = hash * 31 + load<u32>(pixelAt((y + time) % WIDTH, y));
  return hash;
}

export function run(n: i32): i32 {
  createArt();
  setClip(4, 4, WIDTH - 4, HEIGHT - 4);
  let sum: u32 = 0;
  for (let time = 0; time < n; time++) sum = rotl(sum, 3) ^ drawFrame(time);
  return sum;
}
