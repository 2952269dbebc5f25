// A photo filter chain on RGBA pixels: convolution, grey scale, histogram equalization and dithering.
import { Rng, mixBytes } from "../workloads/util";

class Picture {
  pixels: Uint8ClampedArray;
  constructor(public width: i32, public height: i32) { this.pixels = new Uint8ClampedArray(width * height * 4); }
  channel(x: i32, y: i32, c: i32): i32 {
    x = min(max(x, 0), this.width - 1);
    y = min(max(y, 0), this.height - 1);
    return this.pixels[(y * this.width + x) * 4 + c];
  }
}

const BLUR: f32[] = [0.0625, 0.125, 0.0625, 0.125, 0.25, 0.125, 0.0625, 0.125, 0.0625];
const SHARPEN: f32[] = [0, -1, 0, -1, 5, -1, 0, -1, 0];

function convolve(source: Picture, kernel: f32[]): Picture {
  const out = new Picture(source.width, source.height);
  for (let y = 0; y < source.height; y++) {
    for (let x = 0; x < source.width; x++) {
      const at = (y * source.width + x) * 4;
      for (let c = 0; c < 3; c++) {
        let sum: f32 = 0;
        for (let k = 0; k < kernel.length; k++) sum += kernel[k] * <f32>source.channel(x + k % 3 - 1, y + k / 3 - 1, c);
        out.pixels[at + c] = <i32>sum;
      }
      out.pixels[at + 3] = source.pixels[at + 3];
    }
  }
  return out;
}

function toGrey(picture: Picture): Uint8Array {
  const pixels = picture.pixels, grey = new Uint8Array(pixels.length / 4);
  for (let i = 0; i < grey.length; i++) {
    grey[i] = (77 * <i32>pixels[4 * i] + 150 * <i32>pixels[4 * i + 1] + 29 * <i32>pixels[4 * i + 2]) >> 8;
  }
  return grey;
}

function equalize(grey: Uint8Array): void {
  const counts = new Array<i32>(256);
  for (let i = 0; i < grey.length; i++) counts[grey[i]]++;
  for (let level = 1; level < 256; level++) counts[level] += counts[level - 1];
  for (let i = 0; i < grey.length; i++) grey[i] = counts[grey[i]] * 255 / grey.length;
}

function dither(grey: Uint8Array, width: i32): void {
  let errors = new Int16Array(width + 2);
  for (let row = 0; row < grey.length; row += width) {
    const below = new Int16Array(width + 2);
    for (let x = 0; x < width; x++) {
      const wanted = <i32>grey[row + x] + <i32>errors[x + 1] / 16;
      const shown = wanted < 128 ? 0 : 255, error = <i16>(wanted - shown);
      grey[row + x] = shown;
      errors[x + 2] += 7 * error;
      below[x] += 3 * error;
      below[x + 1] += 5 * error;
      below[x + 2] += error;
    }
    errors = below;
  }
}

export function run(n: i32): i32 {
  const rng = new Rng(202);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const picture = new Picture(96, 64);
    for (let at = 0; at < picture.pixels.length; at++) picture.pixels[at] = (at >> 2) % 96 * 2 + rng.int(64);
    const grey = toGrey(convolve(convolve(picture, BLUR), SHARPEN));
    equalize(grey);
    dither(grey, picture.width);
    h = mixBytes(h, grey);
  }
  return h;
}
