import path from "node:path";
import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize, runOnModernNode } from "../harness/index.js";

const file = path.join(import.meta.dirname, "suspension.as.ts");
const host = new URL("suspension.js", import.meta.url);
const STACK_BYTES = 1024;
const WIDTH = 3;
const AMOUNT_PER_REQUEST = 4;

test.each(["O3", "Oz"])("suspended calls may end in any order at -%s", async (level) => {
  const flags = ["--stackSize", String(STACK_BYTES)];
  const { binary } = await compileAssemblyScript({ file, flags });
  const stressed = await optimize(binary, { level, passes: ["stress-roots"] });
  const total = runOnModernNode(host, "serveInOrderOfArrival", stressed.binary, WIDTH, STACK_BYTES);
  expect(total).toBe(AMOUNT_PER_REQUEST * WIDTH * STACK_BYTES);
  expect(runOnModernNode(host, "endOlderFirst", stressed.binary)).toEqual([11, 22]);
});
