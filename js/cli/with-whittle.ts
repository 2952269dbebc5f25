#!/usr/bin/env node
// The `with-whittle` command, which runs a build with Whittle as its wasm-opt. docs/cli.md describes it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf } from "../error.js";
import { printable } from "../format.js";
import { ENDING_SIGNALS } from "./signals.js";
import { installStandIn, wasCalled } from "./wasm-opt/stand-in.js";

const USAGE = `Usage: with-whittle COMMAND [ARGUMENT...]

Runs a build with Whittle as its wasm-opt.

  with-whittle wasm-pack build
  with-whittle emcc -O3 main.c -o main.js
`;
const EXIT_USAGE = 2;
// As a shell has them.
const EXIT_NOT_RUN = 127;
const EXIT_SIGNAL_BASE = 128;

const complain = (message: string) => process.stderr.write(printable(`with-whittle: ${message}\n`));

async function runBuild(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const build = spawn(command, args, { stdio: "inherit", env });
  for (const signal of ENDING_SIGNALS) {
    // A terminal sends Ctrl-C to the build itself.
    const reachesBuild = signal === "SIGINT" && process.stdin.isTTY;
    process.on(signal, () => reachesBuild || build.kill(signal));
  }
  const [status, signal] = (await once(build, "exit")) as [number | null, NodeJS.Signals];
  return status ?? EXIT_SIGNAL_BASE + os.constants.signals[signal];
}

async function main([command, ...args]: string[]): Promise<number> {
  if (command === undefined || command.startsWith("-")) {
    const isAsked = command === "--help" || command === "-h";
    (isAsked ? process.stdout : process.stderr).write(USAGE);
    return isAsked ? 0 : EXIT_USAGE;
  }
  if (process.platform === "win32") {
    complain("its wasm-opt is a shell script, so on Windows it needs WSL");
    return EXIT_NOT_RUN;
  }
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "with-whittle-"));
  try {
    const status = await runBuild(command, args, installStandIn(root, command));
    if (status === 0 && !wasCalled(root)) {
      complain(`warning: ${command} never called this wasm-opt, so Whittle optimized nothing`);
    }
    return status;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    complain(`Cannot run ${command}: ${isMissing ? "no such command" : messageOf(error)}`);
    return EXIT_NOT_RUN;
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

void main(process.argv.slice(2)).then((status) => (process.exitCode = status));
