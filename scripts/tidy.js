// npm run tidy [-- FILE...]: runs clang-tidy on the given C++ files, or on all of them.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { configure } from "./cmake.js";
import { main, mapLimited, root, run } from "./process.js";
import { emscriptenEnvironment, nativeEnvironment } from "./toolchain.js";
import { execFileSync } from "node:child_process";

const env = nativeEnvironment();
const tidy = (...args) => run("clang-tidy", ["--quiet", ...args], { env });
const FLAGS = ["--", "-std=c++23", "-Isrc"];

/** The bindings compile only against Emscripten's headers. */
async function tidyBindings() {
  const options = { env: emscriptenEnvironment(), encoding: "utf8" };
  const flags = execFileSync("em++", ["--cflags"], options).trim().split(/\s+/);
  await tidy("bindings/bindings.cpp", ...FLAGS, ...flags);
}

/** Takes a folder at a time, so that headers are parsed and checked a dozen times, not hundreds. */
async function tidyEverything() {
  const { folder } = await configure("fuzz");
  const commands = JSON.parse(fs.readFileSync(path.join(folder, "compile_commands.json"), "utf8"));
  const config = `--config-file=${path.join(root, ".clang-tidy")}`;
  const jobs = [
    ...commands.map(
      ({ file }) =>
        () =>
          tidy(config, "-p", folder, file),
    ),
    tidyBindings,
  ];
  const passed = await mapLimited(jobs, os.availableParallelism(), (job) =>
    job().then(
      () => true,
      () => false,
    ),
  );
  if (passed.includes(false)) throw new Error("clang-tidy found problems");
}

const files = process.argv.slice(2);
await main(() => (files.length > 0 ? tidy(...files, ...FLAGS) : tidyEverything()));
