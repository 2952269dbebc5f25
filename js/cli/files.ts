// Files and pipes. The name "-" is the standard stream.

import fs from "node:fs";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../error.js";
import { withSignalsDeferred } from "./signals.js";

export interface Output {
  file: string;
  contents: Uint8Array | string;
}

/** Where a name leads. `mode` is that of the regular file that is there already. */
type Target = { descriptor: number } | { device: string } | { path: string; mode?: number };

const MAX_LINKS = 40;
const DESCRIPTOR_PATH = new RegExp(`^/(?:dev|proc/${process.pid})/fd/(\\d+)$`);
const WRITE_BITS = 0o222;

function failure(action: string, file: string, cause: unknown): Error {
  const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return new Error(`Cannot ${action} ${file}: ${reason ?? messageOf(cause)}`, { cause });
}

export async function read(file: string): Promise<Buffer> {
  try {
    if (file !== "-") return fs.readFileSync(file);
    return Buffer.concat((await process.stdin.toArray()) as Buffer[]);
  } catch (error) {
    throw failure("read", file, error);
  }
}

/** Follows links one by one, as the last may dangle, or stand for a stream that is already open. */
function findTarget(file: string): Target {
  if (file === "-") return { descriptor: 1 };
  let name = file;
  for (let links = 0; links < MAX_LINKS; links++) {
    const folder = fs.realpathSync.native(path.dirname(name));
    name = path.join(folder, path.basename(name));
    const descriptor = DESCRIPTOR_PATH.exec(name)?.[1];
    if (descriptor) return { descriptor: Number(descriptor) };
    const stats = fs.lstatSync(name, { throwIfNoEntry: false });
    if (!stats) return { path: name };
    if (stats.isFile()) {
      if ((stats.mode & WRITE_BITS) === 0) throw new Error("the file is read-only");
      fs.accessSync(name, fs.constants.W_OK);
      return { path: name, mode: stats.mode };
    }
    // A device or a named pipe must stay what it is.
    if (!stats.isSymbolicLink()) return { device: name };
    name = path.resolve(folder, fs.readlinkSync(name));
  }
  throw new Error("too many levels of symbolic links");
}

function writing<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw failure("write", file, error);
  }
}

/** Drafts every file before it replaces any, so that a failure leaves all the old ones. */
function replaceFiles(files: (Output & { path: string; mode?: number })[]): void {
  const drafted = files.map((output, index) => ({
    ...output,
    draft: path.join(path.dirname(output.path), `.whittle-${process.pid}-${index}.tmp`),
  }));
  try {
    for (const { file, contents, draft, mode } of drafted) {
      writing(file, () => {
        fs.writeFileSync(draft, contents);
        if (mode !== undefined) fs.chmodSync(draft, mode);
      });
    }
    for (const output of drafted) {
      writing(output.file, () => {
        fs.renameSync(output.draft, output.path);
      });
    }
  } finally {
    for (const { draft } of drafted) fs.rmSync(draft, { force: true });
  }
}

async function stream({ file, contents }: Output, target: number | string): Promise<void> {
  try {
    if (target !== 1 && target !== 2) {
      fs.writeFileSync(target, contents);
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const standard = target === 1 ? process.stdout : process.stderr;
      standard.once("error", reject).write(contents, (error) => {
        if (!error) resolve();
      });
    });
  } catch (error) {
    // A reader such as `head` may stop early.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw failure("write", file, error);
  }
}

export async function writeAll(outputs: Output[]): Promise<void> {
  const targets = outputs.map((output) => ({
    ...output,
    ...writing(output.file, () => findTarget(output.file)),
  }));
  for (const target of targets) {
    if ("descriptor" in target) await stream(target, target.descriptor);
    if ("device" in target) await stream(target, target.device);
  }
  const files = targets.filter((target) => "path" in target);
  if (files.length === 0) return;
  await withSignalsDeferred(() => {
    replaceFiles(files);
  });
}

export const print = (contents: string) => writeAll([{ file: "-", contents }]);
