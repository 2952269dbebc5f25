import fs from "node:fs";
import path from "node:path";
import { root, run } from "./process.js";
import { emscriptenEnvironment, nativeEnvironment } from "./toolchain.js";

// Standard output is left to the caller: `npm pack` prints the tarball's name there.
const stdio = ["ignore", process.stderr, process.stderr];

/** Configures a preset of CMakePresets.json. Returns its build folder and its environment. */
async function configure(preset) {
  const isWasm = preset === "wasm";
  const env = isWasm ? emscriptenEnvironment() : nativeEnvironment();
  const folder = path.join(root, "build", preset);
  if (!fs.existsSync(path.join(folder, "build.ninja"))) {
    const [command, ...args] = [...(isWasm ? ["emcmake"] : []), "cmake", "--preset", preset];
    await run(command, [...args, "--log-level=WARNING"], { env, stdio });
  }
  return { folder, env };
}

/** Builds targets of a preset, or all of them. Returns the build folder. */
export async function buildPreset(preset, targets = []) {
  const { folder, env } = await configure(preset);
  await run("ninja", ["-C", folder, ...targets], { env, stdio });
  return folder;
}
