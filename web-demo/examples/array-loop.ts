// Every `a[i]` is a call that checks bounds and
// pushes a frame for the garbage collector.
// Nothing here can collect, so the frames can go.

function smooth(from: i32[], to: i32[]): void {
  for (let i = 1; i < from.length - 1; i++) {
    to[i] = (from[i - 1] + from[i] + from[i + 1]) >> 1;
  }
}

function sum(values: i32[]): i32 {
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    total += values[i];
  }
  return total;
}

export function run(rounds: i32): i32 {
  const a = new Array<i32>(4096);
  const b = new Array<i32>(4096);
  for (let i = 0; i < a.length; i++) a[i] = i * i;

  for (let round = 0; round < rounds; round++) {
    smooth(a, b);
    smooth(b, a);
  }
  return sum(a);
}
