import fs from "node:fs";
import path from "node:path";

const root = path.join(import.meta.dirname, "..");
const { name, exports } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));

// The site sees the checkout as the installed package: through its exports, and nothing else.
const entryPoints = Object.entries(exports)
  .filter(([, targets]) => targets.browser)
  .map(([subpath, { browser }]) => ({
    find: new RegExp(`^${path.posix.join(name, subpath)}$`),
    replacement: path.join(root, browser),
  }));

export default {
  base: "./",
  resolve: { alias: entryPoints },
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: Infinity, reportCompressedSize: false },
  server: { fs: { allow: [root] } },
};
