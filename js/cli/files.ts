// Files and pipes. The name "-" is the standard stream.

import fs from "node:fs";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../error.js";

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

/** Replaces a file in one step, so that a failure leaves the old one, which may be the input. */
function replace(file: string, contents: Uint8Array | string): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    // A device or a named pipe must stay what it is.
    fs.writeFileSync(file, contents);
    return;
  }
  const target = existing ? fs.realpathSync(file) : file;
  const draft = path.join(path.dirname(target), `.whittle-${process.pid}.tmp`);
  try {
    fs.writeFileSync(draft, contents);
    if (existing) fs.chmodSync(draft, existing.mode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export async function write(file: string, contents: Uint8Array | string): Promise<void> {
  try {
    if (file !== "-") {
      replace(file, contents);
      return;
    }
    await new Promise<void>((resolve, reject) => {
      process.stdout.once("error", reject).write(contents, (error) => {
        if (!error) resolve();
      });
    });
  } catch (error) {
    // A reader such as `head` may stop early.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw failure("write", file, error);
  }
}
