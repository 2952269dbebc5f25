// The AssemblyScript compiler as a program: 1.3 MB of real code that can check its own output.
// Its source is recovered from the npm package.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { packageFolder, RELEASES } from "../harness/asc.js";
import { cacheFolder } from "../harness/cache.js";
import { WASM_GLUE } from "./compiler-glue.js";

const ascPackage = packageFolder(RELEASES[0]);
const sourceFolder = path.join(cacheFolder, "compiler");

const UNSIGNED_TYPES =
  /type (Index|FeatureFlags|SideEffects|ExpressionRunnerFlags|PackedType|TypeBuilderErrorReason) /;

function readShipped(name) {
  return fs.readFileSync(path.join(ascPackage, "dist", name), "utf8");
}

function numberTypeOf(functionName) {
  if (/Float32$|ValueF32$|^__f32/.test(functionName)) return "f32";
  if (/Float64$|ValueF64$|^__f64/.test(functionName)) return "f64";
  if (/^_malloc$|Sizeof/.test(functionName)) return "usize";
  return functionName.endsWith("TypeArity") ? "u32" : "i32";
}

/** The shipped typings say `number` for every numeric type, so the real ones follow by rule. */
function restoreTypes(line) {
  if (/^(export )?type /.test(line)) {
    if (line.includes("type Ref ")) return line.replace("number", "usize");
    return line.replace("number", UNSIGNED_TYPES.test(line) ? "u32" : "i32");
  }
  const name = /^export function (\w+)/.exec(line)?.[1];
  if (!name) return "";
  return line
    .replace("export function", "export declare function")
    .replace(/\b(ptr|size): number/g, "$1: usize")
    .replace(/\bnumber\b/g, numberTypeOf(name));
}

/** Binaryen's C API as wasm imports. */
function binaryenImports() {
  const lines = readShipped("assemblyscript.generated.d.ts")
    .split('declare module "types:assemblyscript/src/glue/binaryen" {')[1]
    .split("\n}")[0]
    .replace(/\bboolean\b/g, "bool")
    .split("\n");
  return ['module "binaryen";', ...lines.map((line) => restoreTypes(line.trim()))].join("\n");
}

function writeSource(name, text) {
  const file = path.join(sourceFolder, name);
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Writes the compiler's source, and returns it in the form of a corpus program. */
export function compilerProgram() {
  // Every file is embedded in the bundle's source map, but for one that only re-exports.
  const { sources, sourcesContent } = JSON.parse(readShipped("assemblyscript.js.map"));
  sources.forEach((source, index) => {
    const name = source.replace(/^\.\.\//, "").replace(/\.generated$/, ".generated.ts");
    if (name.endsWith(".ts")) writeSource(name, sourcesContent[index]);
  });
  writeSource(
    "src/bindings.ts",
    'export { JSBuilder } from "./bindings/js";\nexport { TSDBuilder } from "./bindings/tsd";\n',
  );
  writeSource("src/glue/binaryen.ts", binaryenImports());
  writeSource("src/glue/wasm.ts", WASM_GLUE);
  return {
    name: "compiler",
    file: path.join(sourceFolder, "src/glue/wasm.ts"),
    flags: [
      path.join(sourceFolder, "src/index-wasm.ts"),
      ...["--exportStart", "_initialize", "--initialMemory", "768", "--bindings", "esm"],
    ],
  };
}

/** Points a built compiler's bindings at asc's own Binaryen, so that `asc --wasm` can load them. */
export function linkCompiler(bindingsFile) {
  // Not by require.resolve: under Jest that finds the checkout's own, newer Binaryen.
  const binaryen = [path.join(ascPackage, "node_modules"), path.dirname(ascPackage)]
    .map((folder) => path.join(folder, "binaryen/index.js"))
    .find((file) => fs.existsSync(file));
  const text = fs.readFileSync(bindingsFile, "utf8");
  fs.writeFileSync(bindingsFile, text.replace('"binaryen"', `"${pathToFileURL(binaryen)}"`));
  fs.writeFileSync(path.join(path.dirname(bindingsFile), "package.json"), '{"type":"module"}');
}
