import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { countCallsOf } from "../counting/instrument.js";
import { instantiate, outcomeOf } from "../host.js";

const file = path.join(import.meta.dirname, "heap.as.ts");
const PAGE = 65536;
const STRING_ID = 2;
const TUNED = ["--use", "ASC_GC_GRANULARITY=16", "--use", "ASC_GC_IDLEFACTOR=100"];

async function build({ flags = [], release, ...options } = {}) {
  const request = { file, release, flags: ["--exportRuntime", ...flags] };
  const original = (await compileAssemblyScript(request)).binary;
  const { binary, text } = await optimize(original, { debugNames: true, text: true, ...options });
  return { original, binary, hasRegions: text.includes("~whittle/cursor") };
}

const pagesOf = (exports) => exports.memory.buffer.byteLength / PAGE;

describe("the region allocator", () => {
  test.each([
    ["0.28.20", []],
    ["0.28.20", TUNED],
    ["0.27.37", ["--noAssert"]],
    ["0.19.23", ["--enable", "bulk-memory"]],
  ])("gives zeroed, separate blocks with asc %s %j", async (release, flags) => {
    const { original, binary, hasRegions } = await build({ release, flags });
    expect(hasRegions).toBe(true);
    for (const slots of [4, 300]) {
      const [before, after] = [original, binary].map((bytes) => instantiate(bytes));
      expect(after.mixSizes(3000, slots)).toBe(before.mixSizes(3000, slots));
      expect(pagesOf(after)).toBeLessThanOrEqual(2 * pagesOf(before));
    }
  });

  test("keeps a heap that outgrows the small size intact", async () => {
    const { original, binary } = await build();
    const [before, after] = [original, binary].map((bytes) => instantiate(bytes));
    expect(after.growList(100_000)).toBe(before.growList(100_000));
    expect(pagesOf(after)).toBe(pagesOf(before));
  });

  test.each([
    [[], true],
    [TUNED, false],
  ])("with %j postpones the collections of a small heap: %s", async (flags, postpones) => {
    const { __new, __collect } = instantiate((await build({ flags })).binary);
    __collect();
    const addresses = new Set(Array.from({ length: 2000 }, () => __new(100, 1)));
    expect(addresses.size > 100).toBe(postpones);
  });

  test("gives the region back before memory grows", async () => {
    const { original, binary } = await build();
    const fitsOnePage = (bytes, size) => {
      const exports = instantiate(bytes);
      exports.blockAfterObject(size);
      return pagesOf(exports) === 1;
    };
    let size = 32_000;
    while (!fitsOnePage(original, size)) size -= 1000;
    expect(fitsOnePage(binary, size - 1000)).toBe(true);
  });

  test.each([
    ["sprites.as.ts", "--stackSize 2048", 240],
    ["holes.as.ts", "--initialMemory 1 --stackSize 8192 --memoryBase 20000", 50_000],
  ])("lets %s run in the one page that it may use", async (name, flags, n) => {
    const { binary: original } = await compileAssemblyScript({
      file: path.join(import.meta.dirname, name),
      flags: ["--maximumMemory", "1", ...flags.split(" ")],
    });
    const { binary } = await optimize(original);
    expect(instantiate(binary).run(n)).toBe(instantiate(original).run(n));
  });

  test("serves the host's __new and __pin", async () => {
    const { __new, __pin, __collect, mixSizes, memory } = instantiate((await build()).binary);
    const pinned = [0, 6, 1024, 1026].map((size) => [size, __pin(__new(size, STRING_ID))]);
    for (const [size, address] of pinned) new Uint8Array(memory.buffer, address, size).fill(7);
    mixSizes(500, 4);
    __collect();
    for (const [size, address] of pinned) {
      expect([...new Uint32Array(memory.buffer, address - 8, 2)]).toEqual([STRING_ID, size]);
      expect(new Uint8Array(memory.buffer, address, size).every((byte) => byte === 7)).toBe(true);
    }
  });

  test.each([2 ** 30, -1, -20])("still refuses %d bytes", async (size) => {
    const { __new, growList } = instantiate((await build()).binary);
    growList(3);
    expect(outcomeOf(() => __new(size, 1))).toBe("abort: Allocation too large");
  });

  test.each([{ flags: ["--lowMemoryLimit", "65536"] }, { level: "Os" }])(
    "is left out with %j",
    async (options) => {
      expect((await build(options)).hasRegions).toBe(false);
    },
  );
});

test("short copies overlap and trap as memory.copy does", async () => {
  const { original, binary } = await build();
  const WINDOW = 256;
  const pattern = Uint8Array.from({ length: WINDOW }, (_, index) => index);
  const observe = (bytes) => {
    const { copy, memory } = instantiate(bytes);
    const end = memory.buffer.byteLength;
    const [low, high] = [0, end - WINDOW].map((at) => Buffer.from(memory.buffer, at, WINDOW));
    const places = [end - 200, end - 199, end - 190, end - 30, end - 1, end, -4, -60];
    const lines = [];
    for (let size = 0; size <= 70; size++) {
      for (const [to, from] of places.flatMap((to) => places.map((from) => [to, from]))) {
        low.fill(0);
        high.set(pattern);
        const traps = outcomeOf(() => copy(to, from, size)) !== undefined;
        lines.push(`${traps} ${low.toString("latin1")} ${high.toString("latin1")}`);
      }
    }
    return lines;
  };
  expect(observe(binary)).toEqual(observe(original));
});

test.each([
  ["once", false, ""],
  ["in a loop", true, "for (let i = 0; i < length; i++)"],
])(
  "a module that allocates %s gets the allocator and the copy routine: %s",
  async (_, gets, loop) => {
    const source = `
    let bytes = new Uint8Array(0);
    export function run(length: i32): i32 {
      ${loop} bytes = new Uint8Array(length).fill(3);
      for (let i = 1; i < length; i++) memory.copy(bytes.dataStart, bytes.dataStart + 1, i);
      return bytes[0];
    }`;
    const { binary } = await compileAssemblyScript({ source });
    const output = await optimize(binary, { debugNames: true, text: true });
    expect(["~whittle/cursor", "~whittle/copy"].map((name) => output.text.includes(name))).toEqual([
      gets,
      gets,
    ]);
    expect(instantiate(output.binary).run(9)).toBe(3);
  },
);

test("stress on the fast path leaves some allocations to it", async () => {
  const source = `
    class Box { value: i32; }
    let last: Box | null = null;
    export function run(count: i32): void { for (let i = 0; i < count; i++) last = new Box(); }`;
  const { binary } = await compileAssemblyScript({ source });
  const slowAllocationsUnder = async (stress) => {
    const output = await optimize(binary, { passes: [stress], debugNames: true });
    const { run, calls } = instantiate(await countCallsOf(output.binary, "itcms/__new"));
    run(1000);
    return calls.value;
  };
  expect(await slowAllocationsUnder("stress-roots")).toBe(1000);
  expect(Math.abs((await slowAllocationsUnder("stress-fast-path")) - 500)).toBeLessThan(150);
});
