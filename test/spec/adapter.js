// What the specification suite's checker calls. scripts/spec.js sets the level.

import { optimize } from "../harness/optimize.js";

export default async function (bytes) {
  return (await optimize(bytes, { level: process.env.WHITTLE_LEVEL })).binary;
}
