// npm run tidy [-- FILE...]: runs clang-tidy on the given C++ files, or on all of them.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { main, mapLimited, root, run } from "./process.js";
import { cppFiles } from "./sources.js";
import { emscriptenEnvironment, nativeEnvironment } from "./toolchain.js";

const FLAGS = ["-std=c++23", "-Isrc", "-Wall", "-Wextra", "-Wno-missing-field-initializers"];

function tidy(files, flags = []) {
  const args = ["--quiet", "--config-file=.clang-tidy", ...files, "--", ...FLAGS, ...flags];
  return run("clang-tidy", args, { env: nativeEnvironment() });
}

/** Checks files as one translation unit, so that the headers they share are parsed once. */
function tidyTogether(name, files) {
  const unit = path.join(root, "build/tidy", `${name.replaceAll(path.sep, "-")}.cpp`);
  fs.mkdirSync(path.dirname(unit), { recursive: true });
  fs.writeFileSync(unit, files.map((file) => `#include "${path.join(root, file)}"\n`).join(""));
  return tidy([unit]);
}

/** The bindings compile only against Emscripten's headers. */
function tidyBindings(files) {
  const options = { env: emscriptenEnvironment(), encoding: "utf8" };
  return tidy(files, execFileSync("em++", ["--cflags"], options).trim().split(/\s+/));
}

async function tidyEverything() {
  const sources = cppFiles().filter((file) => file.endsWith(".cpp"));
  const jobs = [...new Set(sources.map(path.dirname))].map((folder) => {
    const files = sources.filter((file) => path.dirname(file) === folder);
    return () => (folder === "bindings" ? tidyBindings(files) : tidyTogether(folder, files));
  });
  // Two types of one name in different folders would link, and then share their templates' code.
  const headers = cppFiles().filter((file) => file.startsWith("src") && file.endsWith(".h"));
  jobs.push(() => tidyTogether("headers", headers));

  const failures = [];
  await mapLimited(jobs, os.availableParallelism(), (job) =>
    job().catch((error) => failures.push(error)),
  );
  if (failures.length > 0) throw new Error("clang-tidy found problems");
}

const files = process.argv.slice(2);
await main(() => (files.length > 0 ? tidy(files) : tidyEverything()));
