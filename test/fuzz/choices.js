import { createHash } from "node:crypto";
import { seededRandom } from "../harness/random.js";

/** Random choices. The seed is hashed, so that neighbouring seeds give unrelated cases. */
export function choicesFor(seed) {
  const { int, pick } = seededRandom(createHash("sha1").update(`${seed}`).digest().readUInt32LE());
  return {
    int,
    pick,
    chance: (percent) => int(100) < percent,
    /** From `least` to `most` items. */
    some: (least, most, make) => Array.from({ length: least + int(most - least + 1) }, make),
    /** Calls one of the `[weight, action]` pairs. */
    weighted(options) {
      let left = int(options.reduce((sum, [weight]) => sum + weight, 0));
      return options.find(([weight]) => (left -= weight) < 0)[1]();
    },
  };
}

const FLOATS = [0, "-0", 1, -1, 2, 0.5, -2.5, 3.75, 255, 2 ** 31, -(2 ** 31), 2 ** 32, 1e30, 1e-40];

/** A number as text, drawn mostly from the values at which rewrites go wrong. */
export function interestingNumber({ int, pick, weighted }, type) {
  if (type.startsWith("f")) return String(pick(FLOATS));
  const width = Number(type.slice(1));
  const nearPower = (exponent) => (1n << BigInt(exponent)) + BigInt(pick([-1, 0, 0, 1]));
  const value = weighted([
    [8, () => pick([0, 0, 1, 1, -1, 2])],
    [6, () => int(20) - 4],
    [4, () => nearPower(pick([3, 4, 5, 6, 7, 8, 15, 16, 31, 32, width - 1]))],
    [1, () => -nearPower(int(width))],
    [1, () => BigInt(int(2 ** 32)) * BigInt(int(2 ** 32))],
  ]);
  return String(BigInt.asIntN(width, BigInt(value)));
}
