// Finds and runs the real wasm-opt.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { withSignalsDeferred } from "../signals.js";

export interface Module {
  binary: Uint8Array;
  sourceMap?: string | object;
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.resolve(folder, file)).find(isProgram);
}

export function findBeside(program: string | undefined, name: string): string | undefined {
  const file = program && path.join(path.dirname(fs.realpathSync(program)), name);
  return file && isProgram(file) ? file : undefined;
}

function findInPeer(): string | undefined {
  try {
    return createRequire(__filename).resolve("binaryen/bin/wasm-opt");
  } catch {
    return undefined;
  }
}

/** with-whittle always sets the variable, so that its stand-in does not find itself on PATH. */
export function findWasmOpt(): string | undefined {
  const named = process.env.WHITTLE_WASM_OPT;
  if (named !== undefined) return named === "" ? undefined : named;
  return findOnPath("wasm-opt") ?? findInPeer();
}

export function requireWasmOpt(job: string): string {
  const program = findWasmOpt();
  if (program) return program;
  throw new Error(
    `${job} needs the real wasm-opt, and there is none. Install it with "npm install --save-dev ` +
      'binaryen", put it on PATH, or name it in WHITTLE_WASM_OPT.',
  );
}

/** It shares the standard streams, because callers read what its jobs print. */
export function runWasmOpt(program: string, args: string[]): void {
  const { error, status, signal } = spawnSync(program, args, { stdio: "inherit" });
  if (error) throw new Error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) throw new Error(`${program} failed with ${signal ?? `status ${status}`}`);
}

/** Runs jobs on a module. Names are kept, as later jobs may look functions up by them. */
export function runJobs(program: string, input: Module, flags: string[]): Promise<Module> {
  return withSignalsDeferred(() => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "whittle-"));
    const [from, to] = [path.join(folder, "in.wasm"), path.join(folder, "out.wasm")];
    try {
      fs.writeFileSync(from, input.binary);
      const map = input.sourceMap;
      if (map) fs.writeFileSync(`${from}.map`, typeof map === "string" ? map : JSON.stringify(map));
      const mapFlags = map ? ["-ism", `${from}.map`, "-osm", `${to}.map`] : [];
      runWasmOpt(program, [from, "-o", to, "-g", ...mapFlags, ...flags]);
      const sourceMap = map ? fs.readFileSync(`${to}.map`, "utf8") : undefined;
      return { binary: fs.readFileSync(to), sourceMap };
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  });
}
