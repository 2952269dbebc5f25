// Hosts one release of asc for asc.js.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";

const { folder, legacy } = workerData;
const require = createRequire(import.meta.url);
const asc = legacy
  ? require(path.join(folder, "cli/asc.js"))
  : await import(pathToFileURL(path.join(folder, "dist/asc.js")));
await asc.ready;
// For asc-capture.cjs, which only recent releases would hand their Binaryen.
if (!legacy)
  globalThis.binaryen = (await import(pathToFileURL(path.join(folder, "lib/binaryen.js")))).default;

function runAsc(args, io) {
  if (!legacy) return asc.main(args, io).then(({ error }) => error);
  return new Promise((resolve) => asc.main(args, io, resolve));
}

const stockLibrary = { ...asc.libraryFiles };

async function build({ baseDir, args, sources = {}, libraryFiles }) {
  // asc adds the files of each --lib to this object for good.
  for (const name of Object.keys(asc.libraryFiles)) delete asc.libraryFiles[name];
  Object.assign(asc.libraryFiles, stockLibrary, libraryFiles);
  const files = {};
  const [stdout, stderr] = [asc.createMemoryStream(), asc.createMemoryStream()];
  const error = await runAsc([...args, "--baseDir", baseDir], {
    stdout,
    stderr,
    readFile(name, base) {
      const file = path.resolve(base, name);
      const given = sources[path.relative(baseDir, file)];
      return given ?? (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : null);
    },
    writeFile(name, contents) {
      files[path.basename(name)] = contents;
    },
  });
  const output = { files, stdout: stdout.toString(), stderr: stderr.toString() };
  return { ...output, error: error?.stack, captured: error?.captured };
}

parentPort.on("message", async (job) => {
  parentPort.postMessage(await build(job).catch((error) => ({ error: error.stack })));
});
