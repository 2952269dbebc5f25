// Lays out a wasm-opt that is Whittle, in each place where a build looks for one.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findBeside, findOnPath, findWasmOpt } from "./real.js";

/** As its first argument, makes the `whittle` command behave as wasm-opt. */
export const STAND_IN_FLAG = "--as-wasm-opt";

const MARK = "was-called";

const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

function writeScript(root: string, folder: string, real: string | undefined): string {
  const whittle = [process.execPath, path.join(__dirname, "cli.cjs"), STAND_IN_FLAG].map(quoted);
  const lines = [
    "#!/bin/sh",
    `[ "$1" = --version ] || true > ${quoted(path.join(root, MARK))}`,
    `WHITTLE_WASM_OPT=${quoted(real ?? "")} exec ${whittle.join(" ")} "$@"`,
  ];
  const script = path.join(root, folder, "wasm-opt");
  fs.mkdirSync(path.dirname(script), { recursive: true });
  fs.writeFileSync(script, `${lines.join("\n")}\n`, { mode: 0o755 });
  return script;
}

/** The folder of the Binaryen tools that Emscripten is set to use, if it is installed. */
function findEmscriptenTools(command: string): string | undefined {
  const isPathToEmcc = /\/em(cc|\+\+|make|cmake)$/.test(command) && fs.existsSync(command);
  const config = findBeside(isPathToEmcc ? command : findOnPath("emcc"), "em-config");
  const asked = () => config && spawnSync(config, ["BINARYEN_ROOT"], { encoding: "utf8" }).stdout;
  const root = (process.env.EM_BINARYEN_ROOT ?? asked())?.trim();
  const tools = root && path.resolve(root, "bin");
  return tools && fs.existsSync(path.join(tools, "wasm-opt")) ? tools : undefined;
}

/** Emscripten takes all of Binaryen's tools from one folder. */
function standInForEmscripten(root: string, tools: string): string {
  const real = process.env.WHITTLE_WASM_OPT ?? path.join(tools, "wasm-opt");
  const folder = path.dirname(writeScript(root, "emscripten/bin", real));
  for (const tool of fs.readdirSync(tools)) {
    if (!tool.startsWith("wasm") || tool === "wasm-opt") continue;
    fs.symlinkSync(path.join(tools, tool), path.join(folder, tool));
  }
  return path.dirname(folder);
}

/** Fills the empty folder `root`, and returns the environment that leads `command` to it. */
export function installStandIn(root: string, command: string): NodeJS.ProcessEnv {
  const { WHITTLE_WASM_OPT, WASMOPT, PATH = "" } = process.env;
  // TinyGo ships a wasm-opt, and prefers it to the one on PATH.
  const tinyGo = path.basename(command) === "tinygo" ? findOnPath("tinygo") : undefined;
  const real =
    WHITTLE_WASM_OPT ??
    (WASMOPT?.includes("/") ? path.resolve(WASMOPT) : undefined) ??
    findBeside(tinyGo, "wasm-opt") ??
    findWasmOpt() ??
    findBeside(findOnPath("tinygo"), "wasm-opt");
  const script = writeScript(root, "bin", real);
  const tools = findEmscriptenTools(command);
  return {
    ...process.env,
    PATH: path.dirname(script) + path.delimiter + PATH,
    WASMOPT: script,
    ...(tools && { EM_BINARYEN_ROOT: standInForEmscripten(root, tools) }),
  };
}

export const wasCalled = (root: string) => fs.existsSync(path.join(root, MARK));
