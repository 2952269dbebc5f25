// Exports that fail while Whittle's output has a frame standing.

@external("host", "reenter")
declare function reenter(): void;

class Box {
  constructor(public value: i32, public next: Box | null = null) {}
}

let kept: Box | null = null;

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
