// An object that unsafe code stores at count 0 is freed by a later retain and release.

import { expect, test } from "@jest/globals";
import { compileAssemblyScript, optimize } from "../../harness/index.js";
import { instantiate } from "../host.js";
import { watchHeap } from "./instrument.js";

const PLACES = {
  "a global": { keep: "raw = object", kept: "raw" },
  memory: { keep: "store<usize>(8, object)", kept: "load<usize>(8)" },
  "memory, by way of an inner pointer": {
    keep: "raw = object + 4; store<usize>(8, raw - 4)",
    kept: "load<usize>(8)",
  },
};

const program = ({ keep, kept }, allocate) => `
  class Box { value: i32; }
  let raw: usize = 0;
  function make(): usize { return ${allocate}(offsetof<Box>(), idof<Box>()); }
  function put(object: usize): void { ${keep}; }
  export function fill(): void { put(make()); }
  export function consume(): i32 { const box = changetype<Box>(${kept}); return box.value; }`;

const cases = Object.keys(PLACES).flatMap((place) => [
  [place, "0.17.14", "__new"],
  [place, "0.9.4", "__alloc"],
]);

test.each(cases)("an object in %s does not leak under asc %s", async (place, release, allocate) => {
  const source = program(PLACES[place], allocate);
  const { binary } = await compileAssemblyScript({ source, release, flags: ["--runtime", "half"] });
  const output = await optimize(binary, {
    passes: ["post-assemblyscript", "post-assemblyscript-finalize"],
    debugNames: true,
  });
  expect(output.report.runtime).toBe("reference counting");

  const { fill, consume, blocks } = instantiate(await watchHeap(output.binary, release));
  fill();
  expect(blocks.value).toBe(1);
  consume();
  expect(blocks.value).toBe(0);
});
