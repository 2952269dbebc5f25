import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { instantiate, outcomeOf } from "../host.js";

const source = `
  class Link { constructor(public next: Link | null, public value: i32) {} }
  let list: Link | null = null;
  export function push(count: i32): usize {
    for (let i = 0; i < count; i++) list = new Link(list, i);
    return changetype<usize>(list);
  }`;

test("the stub runtime's allocation is inlined in a loop, and still grows memory to its limit", async () => {
  const flags = ["--runtime", "stub", "--maximumMemory", "4"];
  const { binary: original } = await compileAssemblyScript({ source, flags });
  const { binary, text } = await optimize(original, { debugNames: true, text: true });
  expect(text).not.toMatch(/call \S*__(new|alloc)/);

  const observe = (bytes) => {
    const { push, memory } = instantiate(bytes);
    const outcomes = [1, 5000, 5000].map((count) => outcomeOf(() => push(count)));
    return { outcomes, memory: Buffer.from(memory.buffer).toString("hex") };
  };
  const expected = observe(original);
  expect(expected.outcomes[2]).toMatch(/unreachable|trap/);
  expect(observe(binary)).toEqual(expected);
});
