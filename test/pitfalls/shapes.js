// Shapes of code that have overflowed other optimizers' stacks or made them quadratic. Each takes a
// size, and gives a module that exports `run(x)`.

const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const locals = (count) => `(local ${"i32 ".repeat(count)})`;
const sumOfLocals = (count) => `local.get 0 ${lines(count, (i) => `local.get ${i + 1} i32.add`)}`;
const run = (body, fields = "") => `
  (import "host" "next" (func $next (param i32) (result i32)))
  (memory (export "memory") 1)
  ${fields}
  (func (export "run") (param i32) (result i32) ${body})`;

const step = (i) => `local.get 1 i32.const 3 i32.mul i32.const ${i} i32.xor local.set 1`;

const nestedBlocks = (size) =>
  run(`${locals(1)}
    ${lines(size, (i) => `block local.get 0 i32.const ${i} i32.eq br_if 0`)}
    ${lines(size, (i) => `${step(i)} end`)}
    local.get 1`);

const nestedIfs = (size) =>
  run(`${locals(1)}
    ${lines(size, (i) => `local.get 0 i32.const ${i} i32.gt_u if ${step(i)}`)}
    ${"end ".repeat(size)}
    local.get 1`);

const valueChain = (size) =>
  run(`local.get 0 ${lines(size, (i) => `local.get 0 ${["i32.rotl", "i32.add"][i % 2]}`)}`);

const deepStack = (size) =>
  run(`${lines(size, (i) => `i32.const ${i}`)} local.get 0
    ${lines(size, (i) => ["i32.mul", "i32.xor", "i32.sub"][i % 3])}`);

const LIVE_ACROSS_CALLS = 300;
function manyLocals(size) {
  const count = size - 1;
  const define = (i) =>
    `local.get ${Math.max(0, i + 1 - LIVE_ACROSS_CALLS)} call $next local.set ${i + 1}`;
  const last = lines(LIVE_ACROSS_CALLS, (i) => `local.get ${count - i} i32.add`);
  return run(`${locals(count)} ${lines(count, define)} local.get 0 ${last}`);
}

// As Go compiles a function: each block sets the number of the next, and jumps to the dispatch.
function dispatchLoop(size) {
  const count = size / 10;
  const local = (i) => 1 + (i % count);
  const state = (i) => `end
    local.get ${local(7 * i)} local.get ${local(13 * i + 1)} i32.add i32.const ${i} i32.xor
    local.tee ${local(i)} i32.const 3 i32.and
    if i32.const ${i + 2 + (i % 5)} local.set 0 br ${size - i + 1} end`;
  return run(`${locals(count)}
    loop block ${"block ".repeat(size)}
      local.get 0 br_table ${lines(size + 1, String)}
      ${lines(size, state)}
    end end
    ${sumOfLocals(count)}`);
}

const nestedLoops = (size) =>
  run(`${locals(size)}
    ${lines(size, (i) => `local.get 0 i32.const ${i} i32.rotl local.set ${i + 1}`)}
    ${"loop ".repeat(size)}
    ${lines(size, (i) => `local.get ${i + 1} call $next i32.eqz br_if 0 end`)}
    ${sumOfLocals(size)}`);

const nestedTries = (size) =>
  run(`${locals(1)}
    ${lines(size, () => "try local.get 1 call $next local.set 1")}
    ${lines(size, (i) => `catch_all ${step(i)} end`)}
    local.get 1`);

function callChain(size) {
  const link = (i) => `(func $f${i + 1} (param i32) (result i32)
    local.get 0 i32.const 99 i32.le_u if i32.const ${i} return end
    local.get 0 i32.const 99 i32.sub call $f${i} local.get 0 i32.add)`;
  const first = "(func $f0 (param i32) (result i32) local.get 0 call $next)";
  return run(`local.get 0 call $f${size}`, first + lines(size, link));
}

const manyAccesses = (size) =>
  run(`${lines(size, (i) => `local.get 0 local.get 0 i32.load offset=${(i * 28) % 60000} i32.store offset=${(i * 4) % 60000}`)}
    local.get 0`);

export const shapes = [
  { name: "nested-blocks", size: 100_000, write: nestedBlocks },
  { name: "nested-ifs", size: 100_000, write: nestedIfs },
  { name: "value-chain", size: 100_000, write: valueChain },
  { name: "deep-stack", size: 100_000, write: deepStack },
  { name: "many-locals", size: 50_000, write: manyLocals },
  { name: "dispatch-loop", size: 10_000, write: dispatchLoop },
  { name: "nested-loops", size: 5_000, write: nestedLoops },
  { name: "nested-tries", size: 10_000, write: nestedTries },
  { name: "call-chain", size: 5_000, write: callChain },
  { name: "many-accesses", size: 50_000, write: manyAccesses },
];
