// Exports that fail while Whittle's output has a frame standing.

@external("host", "reenter")
declare function reenter(): void;

@external("env", "abort")
declare function hostAbort(message: usize, file: usize, line: u32, column: u32): void;

@global
function customAbort(message: string | null, file: string | null, line: u32, column: u32): void {
  hostAbort(changetype<usize>(message), changetype<usize>(file), line, column);
}

class Box {
  constructor(public value: i32, public next: Box | null = null) {}
}

let kept: Box | null = null;
let buffer: ArrayBuffer | null = null;

function pair(value: i32): i32 {
  const first = new Box(value);
  kept = new Box(value + 1, first);
  kept = new Box(value + 2, kept);
  return first.value;
}

export function aborts(value: i32): void {
  const box = new Box(value);
  kept = box;
  for (let turn = 0; ; turn++) assert(churn() * box.value != turn, "refused");
}

export function traps(value: i32): i32 {
  const box = new Box(value);
  kept = box;
  let sum = 0;
  for (let turn = 0; turn < 9; turn++) sum += churn() / box.value;
  return sum;
}

export function abortsWithNumber(value: i32): void {
  throw new Error("bad " + value.toString());
}

// Each instance has one caller, which inlining gives its only frame.
function inlined<T>(value: i32): i32 {
  const first = new Box(value + sizeof<T>());
  kept = first;
  buffer = new ArrayBuffer(value);
  return first.value;
}

export function assertsWithoutFrame(value: i32): void {
  for (let turn = 0; turn < 99; turn++) assert(inlined<u8>(turn) * value != turn, "refused");
}

export function callsAbortWithoutFrame(value: i32): void {
  for (let turn = 0; turn < 99; turn++) {
    if (inlined<u16>(turn) * value == turn) abort("refused", null, 0, 0);
  }
}

export function polls(times: i32): void {
  for (let turn = 0; turn < times; turn++) reenter();
}

export function churn(): i32 {
  let length = 0;
  for (let turn = 0; turn < 8; turn++) length += "x".repeat(turn).length + pair(turn);
  return length;
}

let callback: () => void = (): void => {};

export function chooseHost(): void {
  callback = reenter;
}

export function holdsAcrossImport(value: i32): i32 {
  const box = new Box(value);
  kept = box;
  kept = null;
  reenter();
  return box.value;
}

export function holdsAcrossTable(value: i32): i32 {
  const box = new Box(value);
  kept = box;
  kept = null;
  callback();
  return box.value;
}

export function holdsAcrossExport(value: i32, depth: i32): i32 {
  const box = new Box(value);
  kept = box;
  kept = null;
  return (depth > 0 ? holdsAcrossExport(value + 1, depth - 1) : churn()) + box.value;
}
