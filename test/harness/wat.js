// The text format, by wasm-tools. Binaryen's parser would rewrite stacky code.

let tools;
const loadTools = () => (tools ??= import("@bytecodealliance/jco-transpile/wasm-tools"));

/** Assembles a module, or the fields of one, exactly as written, with names and unvalidated. */
export async function assemble(text) {
  return (await loadTools()).parse(text);
}

export async function disassemble(binary) {
  return (await loadTools()).print(binary);
}
