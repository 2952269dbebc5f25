// Finds the compilers, and installs the pinned ones from conda-forge where they are missing.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const cache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "whittle");

// Emscripten's package pins Binaryen 117, which cannot do its -O3 link, hence a second prefix.
const PACKAGES = {
  toolchain: [
    "emscripten=4.0.9",
    "cmake",
    "ninja",
    "gtest",
    "clang-tools=21",
    "compiler-rt=21",
    "clangxx=21",
    "ccache",
  ],
  binaryen: ["binaryen=121"],
};
const INSTALLERS = ["micromamba", "mamba", "conda"];
const MIN_EMSCRIPTEN = 4;
const MIN_CLANG = 21;
const MIN_WASM3_NODE = 25;

/** The major version of a command, or 0 if it does not run. */
function majorVersion(command) {
  const { stdout } = spawnSync(command, ["--version"], { encoding: "utf8" });
  return Number(/(\d+)\.\d+/.exec(stdout ?? "")?.[1] ?? 0);
}

/** The folder of a pinned environment, which is created on first use. */
function pinned(name) {
  const prefix = path.join(cache, name);
  if (fs.existsSync(path.join(prefix, "conda-meta/history"))) return prefix;

  const installer = INSTALLERS.find((command) => majorVersion(command) > 0);
  if (!installer) {
    throw new Error(
      `Whittle's toolchain is missing. Either put Emscripten ${MIN_EMSCRIPTEN}, CMake and Ninja on ` +
        `PATH (for the tests also Clang ${MIN_CLANG}, GoogleTest and Node ${MIN_WASM3_NODE}), or ` +
        `install one of ${INSTALLERS.join(", ")}, and the build will set them up in ${cache}.`,
    );
  }
  console.error(`Installing ${PACKAGES[name].join(" ")} into ${prefix}`);
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels"];
  const { status } = spawnSync(installer, [...args, "-c", "conda-forge", ...PACKAGES[name]], {
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) {
    fs.rmSync(prefix, { recursive: true, force: true });
    throw new Error(`${installer} could not create ${prefix}`);
  }
  return prefix;
}

function pinnedEnvironment() {
  const prefix = pinned("toolchain");
  const PATH = path.join(prefix, "bin") + path.delimiter + process.env.PATH;
  return { ...process.env, PATH, CMAKE_PREFIX_PATH: prefix };
}

const hasBuildTools = () => majorVersion("cmake") > 0 && majorVersion("ninja") > 0;

/** Environment variables under which `emcmake`, `cmake` and `ninja` work. */
export function emscriptenEnvironment() {
  if (majorVersion("emcc") >= MIN_EMSCRIPTEN && hasBuildTools()) return process.env;
  return { ...pinnedEnvironment(), EM_BINARYEN_ROOT: pinned("binaryen") };
}

/** Environment variables under which Clang, its tools, `cmake` and `ninja` work. */
export function nativeEnvironment() {
  const onPath = majorVersion("clang++") >= MIN_CLANG && hasBuildTools();
  return { ...(onPath ? process.env : pinnedEnvironment()), CXX: "clang++" };
}

/** A Node binary that runs all of WebAssembly 3.0. */
export function modernNode() {
  if (parseInt(process.versions.node) >= MIN_WASM3_NODE) return process.execPath;
  return path.join(pinned("toolchain"), "bin/node");
}

/** Native wasm-opt, the baseline of the command-line benchmark. */
export function nativeWasmOpt() {
  return path.join(pinned("binaryen"), "bin/wasm-opt");
}
