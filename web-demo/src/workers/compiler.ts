// The worker that turns text into modules. It alone loads asc and Binaryen.

import type { APIOptions, DiagnosticMessage } from "assemblyscript/asc";
import { expose } from "comlink";
import { optimize, type Result } from "whittle-wasm";
import Whittle from "whittle-wasm/asc";
import { messageOf } from "../format.js";
import type { Bytes, InputModule, Problem, Settings } from "../model.js";
import { SOURCE_NAME } from "../model.js";
import { rethrowWithPlace } from "./refusal.js";
import { withGzippedSize } from "./variant.js";

/** It has no module if there were errors. */
export interface Compiled {
  module?: InputModule;
  problems: Problem[];
}

const ASC_DEFAULT_FEATURES = [
  "sign-ext",
  "mutable-globals",
  "nontrapping-float-to-int",
  "bulk-memory",
];
// By asc's DiagnosticCategory.
const SEVERITIES = ["info", "info", "warning", "error"] as const;

function problemOf({ category, message, range }: DiagnosticMessage): Problem {
  const severity = SEVERITIES[category] ?? "error";
  const isInEditor = range?.source.normalizedPath === SOURCE_NAME;
  return { severity, message, from: isInEditor ? range.start : 0, to: isInEditor ? range.end : 0 };
}

async function runAsc(source: string, level: Settings["level"], options: APIOptions) {
  const { main } = await import("assemblyscript/asc");
  return main([SOURCE_NAME, `-${level}`, "--outFile", "main.wasm"], {
    readFile: (name) => (name === SOURCE_NAME ? source : null),
    writeFile: () => undefined,
    listFiles: () => [],
    ...options,
  });
}

/** The module as asc hands it to its optimizer, with names and a source map. */
async function compile(source: string, level: Settings["level"]): Promise<Compiled> {
  const compiled: Compiled = { problems: [] };
  const onResult = ({ binary, sourceMap }: Result) => {
    compiled.module = { binary, sourceMap, features: ASC_DEFAULT_FEATURES };
  };
  const transform = Whittle.configure({ level: "O0", stats: true, onResult });
  const { error } = await runAsc(source, level, {
    // asc takes classes too, though its types say otherwise.
    transforms: [transform] as unknown as APIOptions["transforms"],
    reportDiagnostic: (diagnostic) => compiled.problems.push(problemOf(diagnostic)),
  });
  if (error && !compiled.problems.some(({ severity }) => severity === "error")) throw error;
  return compiled;
}

/** What asc makes of the source by itself. */
async function buildBaseline(source: string, level: Settings["level"]) {
  let binary = new Uint8Array();
  const { error, stats } = await runAsc(source, level, {
    writeFile(_name, contents) {
      if (typeof contents !== "string") binary = contents.slice();
    },
  });
  if (error) throw error;
  const optimizingMs = stats.optimizeTime / 1e6;
  return withGzippedSize({ kind: "baseline", label: `asc -${level}`, binary, optimizingMs });
}

async function assemble(text: Bytes): Promise<InputModule> {
  const options = { level: "O0", debugNames: true } as const;
  return { binary: (await optimize(text, options).catch(rethrowWithPlace)).binary };
}

/** Binaryen's messages hold their place as `line:column:`. */
function textProblem(source: string, message: string): Problem {
  const [, line = 1, column = 0] = /(\d+):(\d+):/.exec(message) ?? [];
  const linesAbove = source.split("\n", Number(line) - 1);
  const from = linesAbove.reduce((sum, { length }) => sum + length + 1, Number(column));
  return { severity: "error", message, from, to: from + 1 };
}

async function compileText(source: string): Promise<Compiled> {
  try {
    return { module: await assemble(new TextEncoder().encode(source)), problems: [] };
  } catch (error) {
    return { problems: [textProblem(source, messageOf(error))] };
  }
}

const api = { compile, compileText, assemble, buildBaseline };
export type CompilerApi = typeof api;
expose(api);
