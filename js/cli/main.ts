#!/usr/bin/env node
// The `whittle` command. docs/cli.md describes it.

import { claimProcess, expectOneRun } from "#host";
import { singleThreaded } from "../core.js";
import { describeError, WhittleError } from "../error.js";
import { formatJson, formatMessages, printable, withCommas } from "../format.js";
import { decodeText, readInput } from "../input.js";
import { checkOptions } from "../options.js";
import type { Result } from "../result.js";
import { findCustomSection } from "../sections.js";
import { helpText, parseCommand } from "./arguments.js";
import type { Command } from "./command.js";
import { print, read, writeAll } from "./files.js";
import { ProgressBar } from "./progress.js";
import { optimizes, runSteps } from "./steps.js";
import { findWasmOpt, runWasmOpt } from "./wasm-opt/real.js";
import { STAND_IN_FLAG } from "./wasm-opt/stand-in.js";

/** The build fills this in from package.json. */
declare const WHITTLE_VERSION: string;

const EXIT_REFUSED = 1;
const EXIT_USAGE = 2;
// The release of Binaryen whose flags Whittle knows.
const BINARYEN_VERSION = 132;

async function optimizeWithProgress(input: Uint8Array, command: Command): Promise<Result> {
  const { inputSourceMap, quiet, options } = command;
  checkOptions(options);
  const sourceMap = inputSourceMap ? decodeText(await read(inputSourceMap)) : options.sourceMap;
  const bar = new ProgressBar();
  try {
    const onProgress = quiet ? undefined : bar.update;
    return await runSteps(readInput(input), command, { ...options, sourceMap, onProgress });
  } finally {
    bar.clear();
  }
}

function summarize(before: number, after: number, milliseconds: number): string {
  const change = `${after > before ? "+" : ""}${((after / before - 1) * 100).toFixed(1)}%`;
  const sizes = `${withCommas(before)} -> ${withCommas(after)} bytes`;
  return `${sizes} (${change}) in ${withCommas(Math.round(milliseconds))} ms`;
}

async function optimizeFile(command: Command): Promise<void> {
  const { input: file, output, outputSourceMap, json } = command;
  if (file === undefined) throw new WhittleError("bad-option", "No input. Try whittle --help");
  if (output === "-" && !command.options.text && process.stdout.isTTY) {
    throw new WhittleError("bad-option", "Will not write binary to a terminal. Add -S for text");
  }

  const input = await read(file);
  if (command.refusesDwarf && findCustomSection(input, ".debug_info")) {
    throw new WhittleError("unsupported", "-g asks to keep DWARF, which Whittle cannot");
  }
  expectOneRun(input.length);
  const start = performance.now();
  const result = await optimizeWithProgress(input, command);
  const summary = summarize(input.length, result.binary.length, performance.now() - start);

  const outputs = [
    { file: outputSourceMap, contents: result.sourceMap ?? "" },
    { file: json, contents: json === undefined ? "" : formatJson(result) },
    { file: output, contents: result.text ?? result.binary },
  ];
  await writeAll(outputs.flatMap(({ file, contents }) => (file ? { file, contents } : [])));

  const note = output === undefined ? "; nothing written, as there is no -o" : "";
  const messages = formatMessages(result, command);
  process.stderr.write(command.quiet ? messages : `${messages}${file}: ${summary}${note}\n`);
}

function describePasses(): string {
  const passes = singleThreaded().listPasses();
  const width = Math.max(...passes.map(({ name }) => name.length));
  return passes.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}\n`).join("");
}

function perform(command: Command): Promise<void> {
  switch (command.action) {
    case "optimize":
      return optimizeFile(command);
    case "help":
      return print(helpText());
    case "version":
      // Builds read the third word, and ignore what is in parentheses.
      return command.standsIn
        ? print(`wasm-opt version ${BINARYEN_VERSION} (whittle ${WHITTLE_VERSION})\n`)
        : print(`whittle version ${WHITTLE_VERSION}\n`);
    case "list-passes":
      return print(describePasses());
  }
}

/** The real wasm-opt gets the whole of a call in which Whittle has no part. */
async function standIn(args: string[]): Promise<void> {
  const command = parseCommand(args, true);
  const real = findWasmOpt();
  if (!real) return perform(command);
  if (command.action === "optimize" && optimizes(command)) {
    // The real one could not read standard input a second time.
    const canHandOver = command.input !== "-";
    const refusesDwarf = canHandOver && command.options.debugNames && !command.stripsDwarf;
    try {
      await perform({ ...command, refusesDwarf });
      return;
    } catch (error) {
      const isBeyondWhittle = error instanceof WhittleError && error.code === "unsupported";
      if (!isBeyondWhittle || !canHandOver) throw error;
      process.stderr.write(printable(`whittle: warning: ${error.message}; running ${real}\n`));
    }
  }
  runWasmOpt(real, args);
}

async function main(): Promise<void> {
  claimProcess();
  const args = process.argv.slice(2);
  await (args[0] === STAND_IN_FLAG ? standIn(args.slice(1)) : perform(parseCommand(args, false)));
}

main().catch((error: unknown) => {
  process.stderr.write(printable(`whittle: ${describeError(error)}\n`));
  const isUsage = error instanceof WhittleError && error.code === "bad-option";
  process.exitCode = isUsage ? EXIT_USAGE : EXIT_REFUSED;
});
