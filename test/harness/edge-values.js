// The bits of values at which arithmetic tends to go wrong, by type.

const integers = (bits, more) =>
  [0, 1, 2, 3, 7, 8, 16, 24, 31, 32, 33, 127, 128, 255, 256, 32767, 65535, -1, -2, -65, -256, 64]
    .map(BigInt)
    .concat(1n << BigInt(bits - 1), (1n << BigInt(bits - 1)) - 1n, more)
    .map((value) => BigInt.asUintN(bits, value));

const FLOATS = [0, -0, 1, -1, 0.5, 2, 2.5, -2.5, 3.5, 0.1, -0.9, 2 ** 31, 2 ** 32, -(2 ** 31) - 1];
FLOATS.push(2 ** 63, 2 ** 64, 2 ** 127, 2 ** -126, 2 ** -149, Infinity, -Infinity);
const doubles = Float64Array.of(...FLOATS, 2 ** 1023, 2 ** -1074);

export const EDGE_BITS = {
  i8: [0n, 1n, 2n, 7n, 15n, 16n, 0x40n, 0x7fn, 0x80n, 0x81n, 0xffn],
  i16: [0n, 1n, 0x7fn, 0x80n, 0xffn, 0x100n, 0x4000n, 0x7fffn, 0x8000n, 0xff7fn, 0xffffn],
  i32: integers(32, [0x1234_5678n]),
  i64: integers(64, [48n, 56n, 63n, 0x8000_0000n, 0xffff_ffffn, 0x1234_5678_9abc_def1n]),
  f32: [...new Uint32Array(Float32Array.from(FLOATS).buffer), 0x7fc0_0000].map(BigInt),
  f64: [...new BigUint64Array(doubles.buffer), 0x7ff8n << 48n],
};

/** The instruction that pushes a scalar with these bits. */
export function constantOf(type, bits) {
  if (type.startsWith("i")) return `(${type}.const ${bits})`;
  const [value] =
    type === "f32"
      ? new Float32Array(Uint32Array.of(Number(bits)).buffer)
      : new Float64Array(BigUint64Array.of(bits).buffer);
  const text = Object.is(value, -0) ? "-0" : String(value);
  return `(${type}.const ${text.replace("Infinity", "inf").replace("NaN", "nan")})`;
}
