import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a command in the checkout with its output shown. Rejects if it fails. */
export function run(command, args, options = {}) {
  return new Promise((resolve, reject) => {
    spawn(command, args, { cwd: root, stdio: "inherit", ...options })
      .on("error", reject)
      .on("close", (status, signal) => {
        if (status === 0) resolve();
        else reject(new Error(`${command} ${args.join(" ")} ended with ${signal ?? status}`));
      });
  });
}

/** Maps `items` through an async function, with at most `limit` calls under way. */
export async function mapLimited(items, limit, transform) {
  const results = [];
  const queue = items.entries();
  const work = async () => {
    for (const [index, item] of queue) results[index] = await transform(item);
  };
  await Promise.all(Array.from({ length: limit }, work));
  return results;
}

/** Runs a script's body, and turns a failure into one message and an exit status. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
