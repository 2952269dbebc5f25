// Keeps slow results, such as asc's output, from one test run to the next.

import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import { root } from "../../scripts/process.js";

export const cacheFolder = path.join(root, "node_modules/.cache/whittle");

/** The value that `produce` resolves to. `key` must hold everything that the value depends on. */
export async function cached(key, produce) {
  const digest = createHash("sha256").update(JSON.stringify(key)).digest("hex");
  const file = path.join(cacheFolder, digest.slice(0, 32));
  if (!fs.existsSync(file)) {
    const value = await produce();
    // Test files run in parallel, so an entry must appear whole.
    const draft = `${file}.${randomUUID()}`;
    fs.mkdirSync(cacheFolder, { recursive: true });
    fs.writeFileSync(draft, v8.serialize(value));
    fs.renameSync(draft, file);
  }
  return v8.deserialize(fs.readFileSync(file));
}
