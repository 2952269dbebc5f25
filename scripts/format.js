// npm run format [-- --check]: clang-format for C++, Prettier for JavaScript and TypeScript.

import { main, run } from "./process.js";
import { cppFiles } from "./sources.js";
import { nativeEnvironment } from "./toolchain.js";

const isCheck = process.argv.includes("--check");

await main(async () => {
  const mode = isCheck ? ["--dry-run", "--Werror"] : ["-i"];
  await run("clang-format", [...mode, ...cppFiles()], { env: nativeEnvironment() });
  await run("npx", ["prettier", "--log-level=warn", isCheck ? "--check" : "--write", "."]);
});
