// npm run build: builds the package into dist/, after installing whatever is missing.

import fs from "node:fs";
import path from "node:path";
import { buildPreset } from "./cmake.js";
import { installDependencies } from "./dependencies.js";
import { main, root } from "./process.js";

const INPUTS = ["src", "bindings", "js", "scripts", "CMakeLists.txt", "package.json"];
// The last file that the build writes.
const OUTPUT = "dist/index.js";

function lastChange(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? fs.readdirSync(file) : [];
  return Math.max(
    stats?.mtimeMs ?? 0,
    ...children.map((name) => lastChange(path.join(file, name))),
  );
}

await main(async () => {
  await installDependencies();
  const built = lastChange(path.join(root, OUTPUT));
  if (INPUTS.every((input) => lastChange(path.join(root, input)) < built)) return;

  const folder = await buildPreset("wasm");
  // Imported late, as it needs the packages.
  const { bundle } = await import("./bundle.js");
  await bundle(path.join(folder, "bindings"));
});
