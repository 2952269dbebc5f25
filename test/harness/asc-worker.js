// Hosts one release of asc for asc.js.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";

const { folder, legacy } = workerData;
const require = createRequire(import.meta.url);
const asc = legacy
  ? require(path.join(folder, "cli/asc.js"))
  : await import(pathToFileURL(path.join(folder, "dist/asc.js")));
await asc.ready;

const capture = fileURLToPath(new URL("asc-capture.cjs", import.meta.url));

function runAsc(args, io) {
  if (!legacy) return asc.main(args, io).then(({ error }) => error);
  return new Promise((resolve) => asc.main(args, io, resolve));
}

async function compile({ baseDir, entry, source, flags, stock }) {
  const output = {};
  const stderr = asc.createMemoryStream();
  const io = {
    stderr,
    stdout: asc.createMemoryStream(),
    readFile(name, base) {
      if (name === entry && source !== undefined) return source;
      const file = path.resolve(base, name);
      return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : null;
    },
    writeFile(name, contents) {
      if (name.endsWith(".wasm")) output.binary = contents;
      if (name.endsWith(".map")) output.sourceMap = contents;
    },
  };
  const args = [entry, "--baseDir", baseDir, legacy ? "--binaryFile" : "--outFile", "main.wasm"];
  const error = await runAsc([...args, ...flags, ...(stock ? [] : ["--transform", capture])], io);
  if (error && !error.captured) throw new Error(`${error.message}\n${stderr.toString()}`);
  return error?.captured ?? output;
}

parentPort.on("message", (job) => {
  compile(job).then(
    (output) => parentPort.postMessage(output),
    (error) => parentPort.postMessage({ error: error.stack }),
  );
});
