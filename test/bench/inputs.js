// Modules for the suites that start from a .wasm file.

import fs from "node:fs";
import path from "node:path";
import { optimize } from "whittle-wasm";
import { compilerProgram } from "../corpus/compiler.js";
import { compileAssemblyScript, realModules } from "../harness/index.js";

// Binaryen takes minutes on anything larger.
const MAX_COMPARED_BYTES = 3_000_000;

export const comparedModules = realModules.filter(({ size }) => size < MAX_COMPARED_BYTES);

/** Writes a program unoptimized and without names, as plain `asc` does. */
export async function unoptimized(program, folder) {
  const file = path.join(folder, `${program.name}.wasm`);
  fs.writeFileSync(file, (await compileAssemblyScript({ ...program, stock: true })).binary);
  return { name: program.name, file };
}

export const unoptimizedCompiler = (folder) => unoptimized(compilerProgram(), folder);

/** The features that a module uses. Binaryen is given these, as Whittle adds none either. */
export async function featuresOf(file) {
  return (await optimize(fs.readFileSync(file), { level: "O0" })).report.features;
}
