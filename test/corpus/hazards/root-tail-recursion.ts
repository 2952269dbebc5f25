// Trap: only the caller's frame holds `box`, so a loop in place of the tail call would drop its root.
class Box { constructor(public v: i32) {} }
function scrub(): void {
  __collect();
  for (let size = 12; size <= 76; size += 16) for (let i = 0; i < 8; i++) memory.fill(__new(size, 1), 0xAB, size);
}
function count(box: Box, left: i32): i32 {
  scrub();
  if (left == 0) return box.v;
  return count(new Box(box.v * 10 + left), left - 1);
}
export function run(): i32 {
  return count(new Box(9), 4);
}
