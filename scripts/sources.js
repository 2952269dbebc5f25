import fs from "node:fs";
import path from "node:path";
import { root } from "./process.js";

/** Every C++ source and header, relative to the checkout. */
export function cppFiles() {
  const list = (folder) =>
    fs
      .readdirSync(path.join(root, folder), { recursive: true })
      .map((name) => path.join(folder, name));
  return ["src", "test", "bindings"]
    .flatMap(list)
    .filter((file) => /\.(cpp|h)$/.test(file))
    .sort();
}
