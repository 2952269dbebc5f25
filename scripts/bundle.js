// Turns js/ and Emscripten's output into dist/. Each Node entry is one CommonJS file, which starts
// faster than a graph of modules and which old releases of asc can `require`.

import fs from "node:fs";
import path from "node:path";
import esbuild from "esbuild";
import { root, run } from "./process.js";

const dist = path.join(root, "dist");
const { version, bin } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));

const write = (name, text) => fs.writeFileSync(path.join(dist, name), `${text}\n`);

const common = {
  absWorkingDir: root,
  bundle: true,
  logLevel: "warning",
  outdir: dist,
  target: "es2022",
};

async function bundleForNode(cores) {
  const options = {
    ...common,
    platform: "node",
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    inject: ["js/host/node-worker.ts"],
    // The glue builds URLs from this, which js/host then has no use for.
    define: { "import.meta.url": '"file:///"', WHITTLE_VERSION: JSON.stringify(version) },
    alias: {
      "#host": "./js/host/node.ts",
      "#core": path.join(cores, "core.js"),
      "#core-threads": path.join(cores, "core-threads.js"),
    },
  };
  const entryPoints = {
    index: "js/index.ts",
    transform: "js/asc/transform.ts",
    cli: "js/cli/main.ts",
    "with-whittle": "js/cli/with-whittle.ts",
    runner: "js/host/node-runner-main.ts",
    thread: "js/host/node-thread.ts",
  };
  await esbuild.build({ ...options, entryPoints });
  for (const command of Object.values(bin)) fs.chmodSync(path.join(root, command), 0o755);
}

async function bundleForBrowsers(cores) {
  // This glue is also the script of its own workers, so it stays a file by itself.
  const threadedGlue = {
    name: "threaded-glue",
    setup(build) {
      const resolved = { path: "./core-threads.js", external: true };
      build.onResolve({ filter: /^#core-threads$/ }, () => resolved);
    },
  };
  const options = {
    ...common,
    format: "esm",
    alias: { "#host": "./js/host/browser.ts", "#core": path.join(cores, "core.js") },
    plugins: [threadedGlue],
  };
  await esbuild.build({
    ...options,
    splitting: true,
    chunkNames: "browser-shared",
    entryPoints: { browser: "js/index.ts", "browser-asc": "js/asc/transform.ts" },
  });
  await esbuild.build({ ...options, entryPoints: { runner: "js/host/browser-runner-main.ts" } });
}

/** The package has no dependencies: it carries what it needs of these, with their licences. */
function copyThirdParties() {
  const from = (name, file) => path.join(root, "node_modules", name, file);
  const assembler = "@bytecodealliance/jco-transpile";
  fs.copyFileSync(
    from(assembler, "vendor/wasm-tools.core.wasm"),
    path.join(dist, "assembler.wasm"),
  );
  const mapping = ["trace-mapping", "sourcemap-codec", "resolve-uri"];
  const licences = [assembler, ...mapping.map((name) => `@jridgewell/${name}`)].map(
    (name) => `${name}\n\n${fs.readFileSync(from(name, "LICENSE"), "utf8")}`,
  );
  write("THIRD-PARTY-LICENSES.txt", licences.join("\n\n"));
}

/**
 * `import` scans CommonJS for its exports, which takes longer than loading it. So what is imported is
 * a short file that requires the bundle, in a form that the scan does not follow.
 */
async function writeImportedEntries() {
  const relay = (bundle, part = "") =>
    `const bundle = require("./${bundle}");\nmodule.exports = bundle${part};`;
  write("asc.cjs", relay("transform.cjs", ".default"));
  write("relay.cjs", relay("index.cjs"));

  // ES modules and CommonJS share one implementation, and so one WhittleError.
  const { default: api } = await import(new URL("../dist/relay.cjs", import.meta.url));
  const names = Object.keys(api).join(", ");
  write("index.js", `import api from "./relay.cjs";\nexport const { ${names} } = api;`);
}

/** Declarations are CommonJS, which both kinds of module can import. */
async function writeDeclarations() {
  await run(process.execPath, ["node_modules/typescript/bin/tsc"]);
  write("types/package.json", '{ "type": "commonjs" }');
  write("asc.d.cts", 'import Transform from "./types/asc/transform.js";\nexport = Transform;');
}

/** `cores` is the folder that holds Emscripten's output. */
export async function bundle(cores) {
  fs.rmSync(dist, { recursive: true, force: true });
  await Promise.all([bundleForNode(cores), bundleForBrowsers(cores)]);
  for (const name of ["core.wasm", "core-threads.wasm", "core-threads.js"]) {
    fs.copyFileSync(path.join(cores, name), path.join(dist, name));
  }
  copyThirdParties();
  await writeDeclarations();
  await writeImportedEntries();
}
