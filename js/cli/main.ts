#!/usr/bin/env node
// The `whittle` command. docs/cli.md describes it.

import { expectOneRun } from "#host";
import { describeError, WhittleError } from "../error.js";
import { formatJson, formatMessages, printable, withCommas } from "../format.js";
import { listPasses, optimize, type Result } from "../index.js";
import { type Command, helpText, isDisabled, parseCommand } from "./arguments.js";
import { read, write } from "./files.js";
import { ProgressBar } from "./progress.js";

/** The build fills this in from package.json. */
declare const WHITTLE_VERSION: string;

const EXIT_REFUSED = 1;
const EXIT_USAGE = 2;

async function optimizeWithProgress(input: Uint8Array, command: Command): Promise<Result> {
  const { inputSourceMap, quiet, options } = command;
  const sourceMap = inputSourceMap && (await read(inputSourceMap)).toString();
  const bar = new ProgressBar();
  try {
    const onProgress = quiet ? undefined : bar.update;
    return await optimize(input, { ...options, sourceMap, onProgress });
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
  expectOneRun(input.length);
  const start = performance.now();
  const result = await optimizeWithProgress(input, command);
  const summary = summarize(input.length, result.binary.length, performance.now() - start);

  const { report, sourceMap = "" } = result;
  const disabled = report.features.find((feature) => isDisabled(command, feature));
  if (disabled) throw new WhittleError("invalid", `${file} uses ${disabled}, which is disabled`);

  if (outputSourceMap !== undefined) await write(outputSourceMap, sourceMap);
  if (json !== undefined) await write(json, formatJson(result));
  if (output !== undefined) await write(output, result.text ?? result.binary);

  const note = output === undefined ? "; nothing written, as there is no -o" : "";
  const messages = formatMessages(result, command);
  process.stderr.write(command.quiet ? messages : `${messages}${file}: ${summary}${note}\n`);
}

async function describePasses(): Promise<string> {
  const passes = await listPasses();
  const width = Math.max(...passes.map(({ name }) => name.length));
  return passes.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}\n`).join("");
}

async function main(): Promise<void> {
  const command = parseCommand(process.argv.slice(2));
  switch (command.action) {
    case "optimize":
      return optimizeFile(command);
    case "help":
      return write("-", helpText());
    case "version":
      return write("-", `whittle version ${WHITTLE_VERSION}\n`);
    case "list-passes":
      return write("-", await describePasses());
  }
}

main().catch((error: unknown) => {
  process.stderr.write(printable(`whittle: ${describeError(error)}\n`));
  const isUsage = error instanceof WhittleError && error.code === "bad-option";
  process.exitCode = isUsage ? EXIT_USAGE : EXIT_REFUSED;
});
