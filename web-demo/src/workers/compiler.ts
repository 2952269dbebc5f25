// The worker that turns text into modules. It alone loads asc and the assembler.

import type { APIOptions, DiagnosticMessage } from "assemblyscript/asc";
import { expose } from "comlink";
import { optimize, type Result, WhittleError } from "whittle-wasm";
import Whittle from "whittle-wasm/asc";
import type { Bindings, Bytes, Compilation, InputModule, Problem } from "../model.js";
import { lineAt, SOURCE_NAME } from "../model.js";
import { bindingsTransform } from "./asc-bindings.js";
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

const loadAsc = () => import("assemblyscript/asc");

function problemOf(diagnostic: DiagnosticMessage, library: Record<string, string>): Problem {
  const { category, message, range, relatedRange } = diagnostic;
  const problem: Problem = { severity: SEVERITIES[category] ?? "error", message };
  const own = [range, relatedRange].find((each) => each?.source.normalizedPath === SOURCE_NAME);
  if (own) problem.range = { from: own.start, to: own.end };
  if (range && range !== own) {
    const path = range.source.normalizedPath;
    const text = library[path.replace(/^~lib\/|\.ts$/g, "")];
    if (text) problem.libraryPlace = `${path}:${lineAt(text, range.start)}`;
  }
  return problem;
}

async function runAsc({ source, level, runtime, simd }: Compilation, options: APIOptions) {
  const flags = [`-${level}`, "--runtime", runtime, ...(simd ? ["--enable", "simd"] : [])];
  const { main } = await loadAsc();
  return main([SOURCE_NAME, ...flags, "--bindings", "raw", "--outFile", "main.wasm"], {
    readFile: (name) => (name === SOURCE_NAME ? source : null),
    listFiles: () => [],
    ...options,
  });
}

/** The module as asc hands it to its optimizer, with names and a source map. */
async function compile(compilation: Compilation): Promise<Compiled> {
  const { libraryFiles } = await loadAsc();
  const compiled: Compiled = { problems: [] };
  const bindings: Bindings = { code: "", signatures: [] };
  const features = [...ASC_DEFAULT_FEATURES, ...(compilation.simd ? ["simd"] : [])];
  const onResult = ({ binary, sourceMap }: Result) => {
    compiled.module = { binary, sourceMap, features, bindings };
  };
  const transforms = [
    Whittle.configure({ level: "O0", stats: true, onResult }),
    bindingsTransform((signatures) => (bindings.signatures = signatures)),
  ];
  const { error } = await runAsc(compilation, {
    // asc takes classes too, though its types say otherwise.
    transforms: transforms as unknown as APIOptions["transforms"],
    reportDiagnostic: (diagnostic) => compiled.problems.push(problemOf(diagnostic, libraryFiles)),
    writeFile(name, contents) {
      if (name === "main.js" && typeof contents === "string") bindings.code = contents;
    },
  });
  if (error && !compiled.problems.some(({ severity }) => severity === "error")) throw error;
  return compiled;
}

/** What asc makes of the source by itself. */
async function buildBaseline(compilation: Compilation) {
  let binary = new Uint8Array();
  const { error, stats } = await runAsc(compilation, {
    writeFile(_name, contents) {
      if (typeof contents !== "string") binary = contents.slice();
    },
  });
  if (error) throw error;
  const [label, optimizingMs] = [`asc -${compilation.level}`, stats.optimizeTime / 1e6];
  return withGzippedSize({ kind: "baseline", label, binary, optimizingMs });
}

async function readText(text: Bytes): Promise<InputModule> {
  return { binary: (await optimize(text, { level: "O0", debugNames: true })).binary };
}

const assemble = (text: Bytes) => readText(text).catch(rethrowWithPlace);

function textProblem(source: string, { message, line, column = 1 }: WhittleError): Problem {
  if (line === undefined) return { severity: "error", message };
  const linesAbove = source.split("\n", line - 1);
  const from = linesAbove.reduce((sum, { length }) => sum + length + 1, column - 1);
  return { severity: "error", message, range: { from, to: from + 1 } };
}

async function compileText(source: string): Promise<Compiled> {
  try {
    return { module: await readText(new TextEncoder().encode(source)), problems: [] };
  } catch (error) {
    // A failed download is no fault of the text.
    if (!(error instanceof WhittleError) || error.code === "missing-file") throw error;
    return { problems: [textProblem(source, error)] };
  }
}

const api = { compile, compileText, assemble, buildBaseline };
export type CompilerApi = typeof api;
expose(api);
