import { expect } from "@jest/globals";
import { runAsc } from "../harness/index.js";
import { TRANSFORM } from "../harness/processes.js";

/** Builds a program through the transform with `--verify`, and expects no error or warning. */
export async function buildVerified(file, flags) {
  const whittle = ["--transform", TRANSFORM, "--use", "WHITTLE=--verify"];
  const { files, error, stderr } = await runAsc({ args: [file, ...flags, ...whittle] });
  expect(error).toBeUndefined();
  expect(stderr).not.toContain("whittle:");
  return files["main.wasm"];
}
