import path from "node:path";
import { expect, test } from "@jest/globals";
import { ascPath } from "../harness/index.js";
import { jsonFrom, outputOf, TRANSFORM, withTemporaryFolder } from "../harness/processes.js";
import { compilerProgram, linkCompiler } from "./compiler.js";

let stockDigests;

test.each([
  ["optimized by Whittle", []],
  ["also under collector stress", ["--use", "WHITTLE=--passes stress-barriers"]],
])("the compiler, %s, compiles to the same bytes as the stock one", async (_, options) => {
  await withTemporaryFolder((folder) => {
    const { file, flags } = compilerProgram();
    const output = ["-o", path.join(folder, "compiler.wasm")];
    outputOf(process.execPath, [
      ascPath(),
      file,
      ...flags,
      "-O3",
      "--transform",
      TRANSFORM,
      ...options,
      ...output,
    ]);
    const bindings = path.join(folder, "compiler.js");
    linkCompiler(bindings);

    const stock = (stockDigests ??= jsonFrom("test/corpus/compile-all.js").digests);
    expect(Object.keys(stock)).toContain("compiler");
    expect(jsonFrom("test/corpus/compile-all.js", ["--wasm", bindings]).digests).toEqual(stock);
  });
});
