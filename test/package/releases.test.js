// The transform under every supported release of asc.

import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { stopCompilers } from "../harness/asc.js";
import { RELEASES, runAsc } from "../harness/index.js";
import { instantiate, locateTrap, TRAP_LOCATION } from "./inspect.js";
import { fixture, usePackedProject } from "./project.js";

const project = usePackedProject();
beforeAll(() => project.write("main.ts", fixture("main.ts")));

function build(release, flags) {
  const args = ["main.ts", "--transform", "whittle-wasm/asc", ...flags.split(" ")];
  return runAsc({ args, release, baseDir: project.folder });
}

/** Each value of --runtime, with the name under which Whittle reports it. */
function runtimesOf(release) {
  if (Number(release.split(".")[1]) < 18) return [["full", "reference counting"]];
  return ["incremental", "minimal", "stub"].map((runtime) => [runtime, runtime]);
}

describe.each(RELEASES)("asc %s", (release) => {
  afterAll(stopCompilers);

  test.each(runtimesOf(release))("--runtime %s", async (runtime, reported) => {
    const flags = `-O3 --runtime ${runtime} --sourceMap --textFile main.wat --use WHITTLE=--stats`;
    const { error, files, stderr } = await build(release, flags);
    expect(error).toBeUndefined();
    expect(stderr).toContain(`AssemblyScript runtime: ${reported}`);
    expect(stderr).not.toContain("warning");
    expect(instantiate(files["main.wasm"]).average(20_000)).toBe(20_000);
    expect(locateTrap(files["main.wasm"], files["main.wasm.map"])).toBe(TRAP_LOCATION);
    expect(files["main.wat"]).toContain("$main/average");
  });
});

describe("beside another transform", () => {
  const transform = (body) => `export default class { afterCompile(module) { ${body} } }`;
  const flags = ["-O3", "--transform", "whittle-wasm/asc", "--transform", "./other.js"];
  const buildBefore = (body) => {
    project.write("other.js", transform(body));
    return project.spawn("npx", ["asc", "main.ts", ...flags, "-o", project.path("beside.wasm")]);
  };

  test("a build in which Whittle never runs fails", () => {
    const { status, stderr } = buildBefore("this.program.module.optimize = () => {};");
    expect(status).toBe(1);
    expect(stderr).toContain("whittle: asc never ran Whittle");
    expect(project.exists("beside.wasm")).toBe(false);
  });

  test("the other may encode the module and run passes on it", () => {
    const body = 'module.emitBinary(null); module.runPasses(["vacuum"]); module.emitBinary();';
    expect(buildBefore(body).status).toBe(0);
    expect(instantiate(project.read("beside.wasm")).average(10)).toBe(10);
  });
});
