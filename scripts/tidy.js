// npm run tidy -- FILE...: runs clang-tidy on the given C++ files.

import { main, run } from "./process.js";
import { nativeEnvironment } from "./toolchain.js";

await main(() =>
  run("clang-tidy", ["--quiet", ...process.argv.slice(2), "--", "-std=c++23", "-Isrc"], {
    env: nativeEnvironment(),
  }),
);
