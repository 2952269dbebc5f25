// A Sudoku solver that keeps the used digits as bit sets, and tries the tightest cell first.

const PUZZLE = "000260701680070090190004500820100040004602900050003028009300074040050036703018000";

const cells = new StaticArray<u8>(81);
const rows = new StaticArray<u16>(9), columns = new StaticArray<u16>(9), boxes = new StaticArray<u16>(9);
let guesses = 0;

@inline function boxOf(cell: i32): i32 { return (cell / 27) * 3 + (cell % 9) / 3; }

function candidates(cell: i32): i32 {
  return ~(<i32>rows[cell / 9] | columns[cell % 9] | boxes[boxOf(cell)]) & 0x3fe;
}

function toggle(cell: i32, digit: i32): void {
  const bit = <u16>1 << <u16>digit;
  rows[cell / 9] ^= bit;
  columns[cell % 9] ^= bit;
  boxes[boxOf(cell)] ^= bit;
  cells[cell] ^= <u8>digit;
}

function tightestCell(): i32 {
  let best = -1, fewest = 10;
  for (let cell = 0; cell < 81 && fewest > 1; cell++) {
    if (cells[cell]) continue;
    const count = popcnt(candidates(cell));
    if (count < fewest) {
      fewest = count;
      best = cell;
    }
  }
  return best;
}

function solve(): bool {
  const cell = tightestCell();
  if (cell < 0) return true;
  for (let left = candidates(cell); left; left &= left - 1) {
    guesses++;
    toggle(cell, ctz(left));
    if (solve()) return true;
    toggle(cell, ctz(left));
  }
  return false;
}

/** Sets up the puzzle with its digits rotated, and some clues left out. */
function setUp(variant: i32): void {
  cells.fill(0); rows.fill(0); columns.fill(0); boxes.fill(0);
  for (let cell = 0; cell < 81; cell++) {
    const digit = PUZZLE.charCodeAt(cell) - 48;
    if (digit && (cell * 7 + variant) % 5) toggle(cell, ((digit + variant) % 9) + 1);
  }
}

export function run(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    setUp(i);
    if (solve()) sum = sum * 31 + cells[i % 81];
  }
  return sum ^ guesses;
}
