import { LEVELS } from "../fuzz/cases.js";
import { assemble, optimize } from "../harness/index.js";

/** The assembled input, then its output at each level. */
export async function atEveryLevel(text) {
  const input = await assemble(text);
  const binaries = [input];
  for (const level of LEVELS) binaries.push((await optimize(input, { level })).binary);
  return binaries;
}
