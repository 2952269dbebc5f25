import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@jest/globals";
import { spawn, temporaryFolder } from "../harness/processes.js";

const PROVER = fileURLToPath(new URL("prove.js", import.meta.url));

const FALSE_RULES = [
  // Wrong only at 64 bits.
  "RULE(I64Shl(x, 32), x)",
  // It loses the trap at 0, and the next adds one at the lowest integer.
  "RULE(I32DivU(0, x), 0)",
  "RULE(I32Sub(0, x), I32DivS(x, -1))",
  // Their conditions are too weak.
  "RULE(I32ShrS(I32ShrS(x, a), b), I32ShrS(x, I32Add(a, b)), I32LtU(I32Or(a, b), 32))",
  "RULE(I32DivS(x, c), I32ShrS(x, I32Ctz(c)), I32Eq(I32Popcnt(c), 1))",
  "RULE(I32Extend8S(x), x, I32LeU(Bits(x), 0x80))",
  // Wrong only for NaN.
  "RULE(I32Eqz(F32Lt(x, y)), F32Ge(x, y))",
  "RULE(I32Store16(p, I32And(x, 0xff)), I32Store16(p, x))",
];

test("the prover rejects false rules, each with a counterexample", () => {
  const folder = temporaryFolder();
  const table = path.join(folder, "rules.def");
  fs.writeFileSync(table, [...FALSE_RULES, "RULE(I32Shl(x, 32), x)"].join("\n"));
  const { status, stdout } = spawn(process.execPath, [PROVER, table]);
  fs.rmSync(folder, { recursive: true });
  for (const rule of FALSE_RULES) expect(stdout).toContain(`${rule}: it is wrong for `);
  expect(stdout).toContain(`1 proved, 0 only tested, ${FALSE_RULES.length} failed`);
  expect(status).toBe(1);
});
