// node exercise.mjs <name> [substitute.wasm]: runs one package on fixed input and prints a digest of the output.
// With no substitute it uses the shipped module. The expected digests are in modules.json.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);
const here = (p) => fileURLToPath(new URL(p, import.meta.url));
const installed = (p) => here(`../../../node_modules/${p}`);
const lines = (n, f) => Array.from({ length: n }, (_, i) => f(i)).join("\n");
const script = lines(
  300,
  (i) =>
    `export function f${i}(a, b = ${i}) { const o = { k: "v${i}", ...a }; return o?.k ?? b * ${i}; }`,
);
// For packages that take no bytes: answer their read of the shipped file with the substitute.
function redirect(name, bytes) {
  const { readFileSync, readFile } = fs;
  let used = false;
  const hit = (p) => String(p).endsWith(name) && (used = true);
  fs.readFileSync = (p, ...rest) => (hit(p) ? bytes : readFileSync(p, ...rest));
  fs.readFile = (p, ...rest) =>
    hit(p) ? rest.at(-1)(null, new Uint8Array(bytes)) : readFile(p, ...rest);
  process.on("exit", () => {
    if (!used) {
      console.error("the substitute was never loaded");
      process.exitCode = 1;
    }
  });
}

const cases = {
  async "source-map"(bytes) {
    redirect("mappings.wasm", bytes);
    const map = await new (require("source-map").SourceMapConsumer)({
      version: 3,
      sources: ["a.js"],
      names: [],
      mappings: "AACA,EAAE,IAAI;".repeat(2000),
    });
    return lines(500, (i) =>
      JSON.stringify(map.originalPositionFor({ line: 1 + i * 3, column: i % 9 })),
    );
  },
  async "web-tree-sitter"(bytes) {
    const { Parser, Language } = await import("web-tree-sitter");
    await Parser.init({ wasmBinary: bytes });
    return new Parser()
      .setLanguage(await Language.load(installed("tree-sitter-json/tree-sitter-json.wasm")))
      .parse(`[${lines(300, (i) => `{"a":[${i},null,"x"]},`)} oops]`)
      .rootNode.toString();
  },
  async "sql.js"(bytes) {
    const db = new (await require("sql.js")({ wasmBinary: bytes })).Database();
    db.run(
      "create table t as with recursive c(i) as (select 1 union all select i+1 from c where i<20000) select i, i*7919%101 k, printf('%x',i) s from c; create index x on t(k)",
    );
    return JSON.stringify(
      db.exec("select k, count(*), avg(i), max(s) from t where s like '%a%' group by k order by 3"),
    );
  },
  async md4w(bytes) {
    const md = await import("md4w");
    md.initSync(new WebAssembly.Module(bytes));
    return md.mdToHtml(
      lines(
        300,
        (i) => `## T${i}\n\n- *a* **b** \`c\` [l](#${i}) &amp;\n\n|x|y|\n|-|-|\n|${i}|2|\n`,
      ),
    );
  },
  async resvg(bytes) {
    const { initWasm, Resvg } = await import("@resvg/resvg-wasm");
    await initWasm(bytes);
    return new Resvg(
      `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300">${lines(200, (i) => `<path d="M${i} 0Q300 ${i} ${(i * 7) % 300} 300" stroke="hsl(${i},80%,50%)" fill-opacity=".02"/>`)}</svg>`,
    )
      .render()
      .asPng();
  },
  async "esbuild-wasm"(bytes, file) {
    return execFileSync(
      process.execPath,
      [installed("esbuild-wasm/wasm_exec_node.js"), file, "--minify", "--target=es2017"],
      { input: script, env: {} },
    );
  },
};

const [name, substitute] = process.argv.slice(2);
const entry = JSON.parse(fs.readFileSync(here("modules.json"), "utf8")).find(
  (m) => m.name === name,
);
const file = substitute ?? installed(`${entry.package}/${entry.path}`);
const output = await cases[name](fs.readFileSync(file), file);
const digest = createHash("sha256").update(output).digest("hex").slice(0, 16);
console.log(name, output.length, digest);
if (entry.digest && entry.digest !== digest) {
  console.error(`expected ${entry.digest}`);
  process.exitCode = 1;
}
