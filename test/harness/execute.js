// Runs any module against a recording host, on an engine that can run it.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import { modernNode } from "../../scripts/toolchain.js";
import { observe } from "./observe.js";
import { assemble, disassemble } from "./wat.js";

const CHILD_TIMEOUT_MS = 240_000;
const IMPORTED_GLOBAL_VALUE = 7;

/**
 * Calls an export of a JavaScript module on a Node that runs all of WebAssembly 3.0. Arguments are
 * structured clones; the result is JSON. Each call starts a process, so batch the work.
 */
export function runOnModernNode(moduleUrl, exportName, ...args) {
  const child = fileURLToPath(new URL("modern-child.js", import.meta.url));
  const reply = execFileSync(modernNode(), [child, String(moduleUrl), exportName], {
    input: v8.serialize(args),
    maxBuffer: Infinity,
    timeout: CHILD_TIMEOUT_MS,
  });
  return JSON.parse(reply.toString());
}

/** Defines and exports what an import line of wasm-tools' text asks for. */
function provide({ id, kind, type }) {
  const valueType = type.replace(/^\(mut (.*)\)$/, "$1");
  const initial = /^[if]\d\d$/.test(valueType)
    ? `${valueType}.const ${IMPORTED_GLOBAL_VALUE}`
    : valueType === "v128"
      ? "v128.const i64x2 0 0"
      : `ref.null ${/(\w+?)(?:ref|\))$/.exec(valueType)?.[1]}`;
  return `(${kind} (export "${id}") ${type} ${kind === "global" ? `(${initial})` : ""})`;
}

/** Describes a host that satisfies a module's imports. */
async function describeHost(binary) {
  const text = await disassemble(binary);
  const lines = text.matchAll(/^ {2}\(import "(.*?)" "(.*?)" \((\w+) .*?\(;\d+;\) (.*)\)\)$/gm);
  const imports = [...lines].map(([, module, name, kind, type], id) => {
    const results = /\(result (.*)\)$/.exec(type)?.[1].match(/\(.*?\)|\S+/g) ?? [];
    return { id, module, name, kind, type: type.replace(/^\(type \S+\) ?/, ""), results };
  });
  const provided = imports.filter(({ kind }) => kind !== "func").map(provide);
  return { imports, provider: await assemble(`(module ${provided.join("\n")})`) };
}

/**
 * Instantiates each binary, makes the same calls on each, and returns what a host could see of each.
 * The first binary decides the host: see observe.js. Throws if a binary is invalid or hangs.
 *
 * @param {Uint8Array[]} binaries
 * @param {{name: string, args: (string | number)[]}[]} calls
 * @param {number} [timeoutMs]
 * @returns {Promise<{results: string[], hostCalls: string[], globals: object, memories: object}[]>}
 */
export async function execute(binaries, calls, timeoutMs) {
  const host = await describeHost(binaries[0]);
  if (WebAssembly.validate(binaries[0])) return observe(binaries, calls, host, timeoutMs);
  return runOnModernNode(
    new URL("observe.js", import.meta.url),
    "observe",
    binaries,
    calls,
    host,
    timeoutMs,
  );
}
