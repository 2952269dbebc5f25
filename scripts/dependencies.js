import fs from "node:fs";
import path from "node:path";
import { root, run } from "./process.js";

/** Installs a folder's locked packages if they are missing. No package's own script is needed. */
export async function installDependencies(folder = ".") {
  const cwd = path.join(root, folder);
  if (fs.existsSync(path.join(cwd, "node_modules/.package-lock.json"))) return;
  await run("npm", ["ci", "--ignore-scripts", "--prefer-offline"], { cwd });
}
