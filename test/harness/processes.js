import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root } from "../../scripts/process.js";

const TIMEOUT_MS = 280_000;

/** The checkout's built transform, for `asc --transform`. */
export const TRANSFORM = path.join(root, "dist/asc.cjs");

/** Runs a command to its end, whatever its status. Its output is text unless `options` differ. */
export function spawn(command, args, options) {
  const defaults = { cwd: root, encoding: "utf8", maxBuffer: Infinity, timeout: TIMEOUT_MS };
  const result = spawnSync(command, args, { ...defaults, ...options });
  if (result.error) throw result.error;
  return result;
}

/** The standard output of a command that must succeed. */
export function outputOf(command, args, options) {
  const { status, signal, stdout, stderr } = spawn(command, args, options);
  if (status === 0) return stdout;
  throw new Error(
    `${command} ${args.join(" ")} ended with ${signal ?? status}\n${stdout}${stderr}`,
  );
}

/** Runs a script under a fresh Node, and parses what it prints. */
export function jsonFrom(script, args = [], engine = process.execPath) {
  return JSON.parse(outputOf(engine, [path.resolve(root, script), ...args.map(String)]));
}

export const temporaryFolder = () =>
  fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "whittle-")));

export async function withTemporaryFolder(use) {
  const folder = temporaryFolder();
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
