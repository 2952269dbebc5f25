// npm run format [-- --check]: clang-format for C++, Prettier for JavaScript and TypeScript.

import fs from "node:fs";
import path from "node:path";
import { main, root, run } from "./process.js";
import { nativeEnvironment } from "./toolchain.js";

const isCheck = process.argv.includes("--check");
const sources = ["src", "bindings", "test"]
  .flatMap((folder) =>
    fs
      .readdirSync(path.join(root, folder), { recursive: true })
      .map((name) => path.join(folder, name)),
  )
  .filter((file) => /\.(cpp|h)$/.test(file));

await main(async () => {
  const mode = isCheck ? ["--dry-run", "--Werror"] : ["-i"];
  await run("clang-format", [...mode, ...sources], { env: nativeEnvironment() });
  await run("npx", ["prettier", "--log-level=warn", isCheck ? "--check" : "--write", "."]);
});
