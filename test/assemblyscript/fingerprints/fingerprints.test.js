// asc's own runtimes are recognised whatever the flags, and changed ones are not.

import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { packageFolder } from "../../harness/asc.js";
import { compileAssemblyScript, optimize, RELEASES } from "../../harness/index.js";
import { instantiate } from "../host.js";

// None of the builds that the fingerprints were taken from has this program or these flags.
const source = `
  class Cell { next: Cell | null = null; }
  @global function halt(message: string | null, file: string | null, line: u32, column: u32): void {}
  export function run(count: i32): i32 {
    let cells = new Array<Cell>();
    for (let i = 0; i < count; i++) cells.push(new Cell());
    return cells.length;
  }`;

async function expectRecognised(release, runtime, flags) {
  const request = { source, release, flags: ["--runtime", runtime, ...flags.split(" ")] };
  const output = await optimize((await compileAssemblyScript(request)).binary);
  expect(output.warnings).toEqual([]);
  expect(output.report.runtime).toBe(runtime === "half" ? "reference counting" : runtime);
  return output;
}

test.each(RELEASES)("asc %s is recognised", async (release) => {
  const runtime = Number(release.split(".")[1]) < 18 ? "half" : "incremental";
  const { binary } = await expectRecognised(release, runtime, "-O1 --noAssert --use abort=halt");
  expect(instantiate(binary).run(100)).toBe(100);
});

test.each([
  ["incremental", "-O0 --debug --use abort="],
  ["incremental", "-Os --disable bulk-memory --enable simd --uncheckedBehavior always"],
  ["incremental", "--noAssert --lowMemoryLimit 50000 --stackSize 1024 --memoryBase 4000"],
  ["incremental", "--use ASC_GC_GRANULARITY=77 --use ASC_GC_MARKCOST=3 --use ASC_GC_SWEEPCOST=2"],
  ["incremental", "--noAssert --use ASC_GC_IDLEFACTOR=130 --use ASC_GC_SWEEPFACTOR=50"],
  ["incremental", "--noAssert --use ASC_PROFILE=1 --exportRuntime"],
  ["minimal", "--noAssert --use ASC_RTRACE=1 --exportRuntime"],
  ["incremental", "--lib node_modules/@assemblyscript/wasi-shim/assembly --use abort=wasi_abort"],
  ["minimal", "-O2 --exportRuntime --disable bulk-memory --importMemory"],
  ["stub", "-Oz --use abort= --disable bulk-memory"],
])("the %s runtime is recognised with %s", (runtime, flags) =>
  expectRecognised(RELEASES[0], runtime, flags),
);

/** A file of asc's library, with each text replaced by its partner. */
function patched(name, edits, release = RELEASES[0]) {
  let text = fs.readFileSync(path.join(packageFolder(release), `std/assembly/${name}.ts`), "utf8");
  for (const [before, after] of edits) {
    expect(text).toContain(before);
    text = text.replace(before, after);
  }
  return { [name]: text };
}

async function expectGeneralPasses(request, changedFunction) {
  const output = await optimize((await compileAssemblyScript(request)).binary);
  expect(output.report.runtime).toBe("");
  expect(output.warnings).toEqual([expect.stringContaining(changedFunction)]);
  return instantiate(output.binary);
}

describe("a changed runtime gets the general passes and a warning", () => {
  test("when collections can be held back", async () => {
    const libraryFiles = patched("rt/itcms", [
      ["if (total >= threshold)", "if (total >= threshold && !held)"],
      ["function initLazy", "let held = false; export function hold(): void { held = true; }\n$&"],
    ]);
    const holding = `
      import { hold } from "rt/itcms";
      class Cell { constructor(public value: i32) {} }
      export function countLost(count: i32): i32 {
        const table = heap.alloc(count << 2);
        hold();
        for (let i = 0; i < count; i++) store<Cell>(table + (i << 2), new Cell(i));
        let lost = 0;
        for (let i = 0; i < count; i++) lost += i32(load<Cell>(table + (i << 2)).value != i);
        return lost;
      }`;
    const { countLost } = await expectGeneralPasses(
      { source: holding, libraryFiles },
      "itcms/__new",
    );
    expect(countLost(50_000)).toBe(0);
  });

  test.each([
    [
      "the states are numbered otherwise",
      "itcms/step",
      "incremental",
      "rt/itcms",
      [
        ["STATE_MARK = 1", "STATE_MARK = 2"],
        ["STATE_SWEEP = 2", "STATE_SWEEP = 1"],
      ],
    ],
    [
      "a method stores once more",
      "itcms/Object#linkTo",
      "incremental",
      "rt/itcms",
      [["    list.prev = this;", "    list.prev = this; this.prev.next = this;"]],
    ],
    [
      "a loop ends elsewhere",
      "itcms/visitStack",
      "incremental",
      "rt/itcms",
      [["while (ptr < __heap_base)", "while (ptr + 3 < __heap_base)"]],
    ],
    [
      "the allocator has a further check",
      "tlsf/__alloc",
      "minimal",
      "rt/tlsf",
      [["  return changetype<usize>(allocateBlock", "  if (size == 7) unreachable();\n$&"]],
    ],
    [
      "a header is written otherwise",
      "stub/__new",
      "stub",
      "rt/stub",
      [["object.gcInfo = 0", "object.gcInfo = 1"]],
    ],
  ])("when %s", async (_, changedFunction, runtime, file, edits) => {
    const request = { source, libraryFiles: patched(file, edits), flags: ["--runtime", runtime] };
    expect((await expectGeneralPasses(request, changedFunction)).run(20_000)).toBe(20_000);
  });

  test("when a runtime that counts references has a finalizer", async () => {
    const finalizing = `${source}
      export let freed = 0;
      @global function __finalize(object: usize): void { freed++; }`;
    const request = { source: finalizing, release: "0.17.14", flags: ["--runtime", "half"] };
    const { run, freed } = await expectGeneralPasses(request, "pure/finalize");
    run(5);
    expect(freed.value).toBeGreaterThan(0);
  });
});

test.each(["incremental", "minimal"])(
  "a finalizer is no change to the %s runtime",
  async (runtime) => {
    const finalizing = `${source}
    export let freed = 0;
    @global @inline function __finalize(object: usize): void {
      if (load<u32>(object - 8) == idof<Cell>()) freed++;
    }`;
    const flags = ["--runtime", runtime, "--exportRuntime"];
    const output = await optimize(
      (await compileAssemblyScript({ source: finalizing, flags })).binary,
    );
    expect([output.report.runtime, output.warnings]).toEqual([runtime, []]);
    const { run, __collect, freed } = instantiate(output.binary);
    run(500);
    __collect();
    expect(freed.value).toBe(500);
  },
);
