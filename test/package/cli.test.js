import fs from "node:fs";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { assemble, compileAssemblyScript, realModules } from "../harness/index.js";
import { customSection, instantiate, locateTrap, TRAP_LOCATION } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
const BIN = "node_modules/.bin/whittle";
const whittle = (line, options) => project.spawn(BIN, line.split(" ").filter(Boolean), options);

/** Runs a command line that must succeed, and returns the file that it writes. */
function optimized(line) {
  fs.rmSync(project.path("out.wasm"), { force: true });
  expect(whittle(line)).toMatchObject({ status: 0 });
  return project.read("out.wasm");
}

let input;
beforeAll(async () => {
  const built = await compileAssemblyScript({ source: fixture("main.ts"), flags: ["--sourceMap"] });
  input = (await compileAssemblyScript({ source: fixture("main.ts") })).binary;
  project.write("mapped.wasm", built.binary);
  project.write("in.wasm", input);
  project.write("in.map", built.sourceMap);
  project.write("cut.wasm", input.subarray(0, 300));
});

describe("wasm-opt's spellings", () => {
  test.each([
    "in.wasm -o out.wasm -O",
    "--output=out.wasm -Oz in.wasm",
    "--output out.wasm -O0 -- in.wasm",
    "in.wasm -o out.wasm -O1 --enable-bulk-memory --enable-nontrapping-float-to-int",
    "in.wasm -o out.wasm -O2 --all-features --strip-dwarf",
    "in.wasm -o out.wasm -O4 --disable-simd",
    "in.wasm -o out.wasm -Os --converge",
  ])("%s", (line) => {
    expect(instantiate(optimized(line)).average(10)).toBe(10);
  });

  test("--zero-filled-memory leaves zeros out of an imported memory's data", async () => {
    const data = `(data (i32.const 0) "${"\\00".repeat(1000)}")`;
    project.write("zeros.wasm", await assemble(`(module (import "a" "b" (memory 1)) ${data})`));
    expect(optimized("zeros.wasm -o out.wasm").length).toBeGreaterThan(1000);
    expect(optimized("zeros.wasm -o out.wasm --zero-filled-memory").length).toBeLessThan(100);
  });

  test("--version has three words", () => {
    expect(whittle("--version").stdout).toMatch(/^whittle version \d\S+\n$/);
  });

  test("-g keeps names and --strip-debug drops them", () => {
    expect(customSection(optimized("in.wasm -g -o out.wasm"), "name")).toContain("main/average");
    expect(
      customSection(optimized("in.wasm -g --strip-debug -o out.wasm"), "name"),
    ).toBeUndefined();
  });

  test("--strip-producers drops that section", async () => {
    project.write("made.wasm", await assemble('(module (@producers (language "Rust" "1")))'));
    const producers = (flag) =>
      customSection(optimized(`made.wasm ${flag} -o out.wasm`), "producers");
    expect(producers("")).toContain("Rust");
    expect(producers("--strip-producers")).toBeUndefined();
  });

  test.each(["utf8", "utf16le"])("a trap maps to its line, by a map in %s", (encoding) => {
    project.write("saved.map", Buffer.from(`\uFEFF${project.read("in.map")}`, encoding));
    const binary = optimized(
      "mapped.wasm -O3 -ism saved.map -osm out.map -osu out.map -o out.wasm",
    );
    expect(locateTrap(binary, project.read("out.map").toString())).toBe(TRAP_LOCATION);
    expect(customSection(binary, "sourceMappingURL")).toContain("out.map");
  });
});

test.each([
  ["in.wasm --asyncfy", 2, 'Did you mean "--asyncify"?'],
  ["in.wasm --polish", 2, 'Unknown flag "--polish"\n'],
  ["in.wasm --stat", 2, 'Did you mean "--stats"?'],
  ["in.wasm --skip nothing", 2, "nothing"],
  ["in.wasm --threads many", 2, "a whole number"],
  ["in.wasm -osm out.map", 2, "needs --input-source-map"],
  ["in.wasm in.map", 2, "Expected one input"],
  ["in.wasm --skip", 2, "--skip needs a value"],
  ["", 2, "--help"],
  ["missing.wasm", 1, "Cannot read missing.wasm: no such file"],
  ["cut.wasm", 1, "at byte 0x"],
  ["in.wasm --mvp-features", 1, "which is disabled"],
  ["in.wasm -o no/folder.wasm", 1, "Cannot write no/folder.wasm"],
])("`%s` fails with one line, and keeps the old output", (line, status, message) => {
  project.write("kept.wasm", "old");
  const result = whittle(`-o kept.wasm ${line}`);
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(/^whittle: .*\n$/) });
  expect(result.stderr).toContain(message);
  expect(project.read("kept.wasm").toString()).toBe("old");
});

describe("files and pipes", () => {
  test("reads and writes pipes", () => {
    const { stdout } = whittle("- -o -", { input, encoding: "buffer" });
    expect(stdout).toEqual(optimized("in.wasm -o out.wasm"));
  });

  test("ends quietly when its reader does", () => {
    const line = `${BIN} ${realModules[0].file} -q -O0 -S -o - | head -c 7`;
    const result = project.spawn("bash", ["-o", "pipefail", "-c", line]);
    expect(result).toMatchObject({ status: 0, stdout: "(module", stderr: "" });
  });

  test("rewrites in place, through a link, keeping the mode", () => {
    project.write("place/real.wasm", input);
    fs.chmodSync(project.path("place/real.wasm"), 0o750);
    project.link("real.wasm", "place/link.wasm");
    whittle("place/link.wasm -o place/link.wasm");
    expect(project.read("place/real.wasm")).toEqual(optimized("in.wasm -o out.wasm"));
    expect(fs.statSync(project.path("place/real.wasm")).mode & 0o777).toBe(0o750);
    expect(fs.readdirSync(project.path("place"))).toEqual(["link.wasm", "real.wasm"]);
  });

  test.each([
    ["/dev/stdout", ">>"],
    ["/dev/stderr", "2>>"],
    ["/dev/fd/3", "3>>"],
  ])("%s adds to a redirected log", (stream, redirection) => {
    project.write("log", "before\n");
    const line = `{ ${BIN} in.wasm -q --json ${stream}; echo after >> ${stream}; } ${redirection} log`;
    expect(project.spawn("bash", ["-c", line]).status).toBe(0);
    expect(project.read("log").toString()).toMatch(/^before\n\{"runtime".*\nafter\n$/);
  });

  test("a dangling link stays a link, and its target is made", () => {
    project.link("../made.wasm", "dangling/link.wasm");
    expect(whittle("in.wasm -o dangling/link.wasm").status).toBe(0);
    expect(fs.readlinkSync(project.path("dangling/link.wasm"))).toBe("../made.wasm");
    expect(instantiate(project.read("made.wasm")).average(10)).toBe(10);
  });

  test("a read-only file is refused, and no other output is written", () => {
    project.write("locked.wasm", "old");
    fs.chmodSync(project.path("locked.wasm"), 0o444);
    const { status, stderr } = whittle("in.wasm --json locked.json -o locked.wasm");
    expect(stderr).toBe("whittle: Cannot write locked.wasm: the file is read-only\n");
    expect(status).toBe(1);
    expect(project.read("locked.wasm").toString()).toBe("old");
    expect(project.exists("locked.json")).toBe(false);
  });

  test.each(["SIGINT", "SIGTERM"])("%s during the write leaves no temporary file", (signal) => {
    const preload = `const fs = require("fs"), { renameSync } = fs;
      fs.renameSync = (...names) => { process.kill(process.pid, "${signal}"); renameSync(...names); };`;
    project.write("interrupt.cjs", preload);
    const args = [
      "-r",
      "./interrupt.cjs",
      BIN,
      "in.wasm",
      "-o",
      project.create(`${signal}/a.wasm`),
    ];
    expect(project.spawn(process.execPath, args).signal).toBe(signal);
    expect(fs.readdirSync(project.path(signal))).toEqual(["a.wasm"]);
  });

  test("text output reads back", () => {
    whittle("in.wasm -o out.wat");
    expect(instantiate(optimized("out.wat -o out.wasm")).average(10)).toBe(10);
  });

  const FIELDS = ';; Ünïcode\n(func (export "one") (result i32)\n  i32.const 1)\n';
  const TEXT = `(module\n${FIELDS})`;
  test.each([
    ["bare fields after a comment", FIELDS],
    ["a byte order mark and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
    ["UTF-16, as PowerShell writes", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ])("reads text with %s", (_, contents) => {
    project.write("saved.txt", contents);
    expect(instantiate(optimized("saved.txt -o out.wasm")).one()).toBe(1);
  });
});

describe("what it prints", () => {
  test("one line of before and after, unless quiet", () => {
    const { stdout, stderr } = whittle("in.wasm -o out.wasm");
    expect(stdout).toBe("");
    expect(stderr).toMatch(/^in\.wasm: [\d,]+ -> [\d,]+ bytes \(-[\d.]+%\) in [\d,]+ ms\n$/);
    expect(whittle("in.wasm -q -o out.wasm").stderr).toBe("");
  });

  test("the report, as tables, reasons and JSON", () => {
    const { stdout, stderr } = whittle("mapped.wasm -ism in.map --stats --explain --json -");
    expect(stderr).toMatch(/ms +bytes +pass\n[^]*simplify-locals\n[^]*before +after +function\n/);
    expect(stderr).toMatch(/main\.ts:10:\d+: allocation kept/);
    expect(JSON.parse(stdout)).toMatchObject({ runtime: "incremental", warnings: [] });
  });

  test("help that fits a terminal, and the passes", () => {
    const { stdout } = whittle("--help");
    expect(stdout).toContain("--output-source-map");
    expect(stdout).not.toMatch(/.{101}/);
    expect(whittle("--list-passes").stdout).toMatch(/^simplify-locals +\w/m);
  });

  test("progress on a terminal, cleared at the end", () => {
    // Stands in for a terminal, and for a run long enough to draw on it.
    const preload =
      "process.stderr.isTTY = true; let now = 0; performance.now = () => (now += 100);";
    project.write("terminal.cjs", preload);
    const args = ["-r", "./terminal.cjs", BIN, "in.wasm", "-o", "out.wasm"];
    const { stderr } = project.spawn(process.execPath, args);
    expect(stderr).toMatch(/\[#+ *\] \d+% /);
    expect(stderr).toContain("\r\x1b[Kin.wasm: ");
  });
});
