// The allocation between the two resets moves the stub's offset, so the second reset is needed.

let bytes = 100;

export function resize(to: i32): void { bytes = to; }

export function run(): i32 {
  heap.reset();
  const first = changetype<usize>(new ArrayBuffer(bytes));
  heap.reset();
  return <i32>(changetype<usize>(new ArrayBuffer(bytes)) - first);
}
