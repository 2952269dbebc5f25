// Recursion: an alpha-beta search of Connect Four on bitboards, and a quicksort and a binary
// search over the scores that it finds.

const COLUMNS = 7, ROWS = 6, DEPTH = 5;
const WIN = 1000;
const CENTRE_FIRST = memory.data<u8>([3, 2, 4, 1, 5, 0, 6]);
const CENTRE: u64 = 0x3f << 21, NEAR_CENTRE: u64 = (<u64>0x3f << 14) | (<u64>0x3f << 28);
const HISTORY = 512;

const scores = new StaticArray<i32>(HISTORY);
let nodes = 0;
let seed: u32 = 7;

function random(): u32 {
  seed ^= seed << 13;
  seed ^= seed >> 17;
  return (seed ^= seed << 5);
}

@inline function bottom(column: i32): u64 { return <u64>1 << (column * (ROWS + 1)); }
function isOpen(filled: u64, column: i32): bool { return !(filled & (bottom(column) << (ROWS - 1))); }

function hasLine(stones: u64, step: u64): bool {
  const pairs = stones & (stones >> step);
  return (pairs & (pairs >> (2 * step))) != 0;
}

function hasWon(stones: u64): bool {
  return hasLine(stones, 1) || hasLine(stones, ROWS) || hasLine(stones, ROWS + 1) || hasLine(stones, ROWS + 2);
}

function worth(stones: u64): i32 {
  return <i32>(3 * popcnt(stones & CENTRE) + popcnt(stones & NEAR_CENTRE) + popcnt(stones & (stones >> 7)));
}

function negamax(own: u64, filled: u64, depth: i32, alpha: i32, beta: i32): i32 {
  nodes++;
  const other = own ^ filled;
  if (hasWon(other)) return -WIN - depth;
  if (depth == 0) return worth(own) - worth(other);
  for (let i = 0; i < COLUMNS; i++) {
    const column = <i32>load<u8>(CENTRE_FIRST + i);
    if (!isOpen(filled, column)) continue;
    const score = -negamax(other, filled | (filled + bottom(column)), depth - 1, -beta, -alpha);
    if (score >= beta) return score;
    if (score > alpha) alpha = score;
  }
  return alpha;
}

/** Plays random moves, then scores the position. */
function scoreOpening(own: u64, filled: u64, moves: i32): i32 {
  if (moves == 0) return negamax(own, filled, DEPTH, -2 * WIN, 2 * WIN);
  const column = <i32>(random() % COLUMNS);
  if (!isOpen(filled, column)) return scoreOpening(own, filled, moves);
  return scoreOpening(own ^ filled, filled | (filled + bottom(column)), moves - 1);
}

function swap(values: StaticArray<i32>, i: i32, j: i32): void {
  const value = values[i];
  values[i] = values[j];
  values[j] = value;
}

function quicksort(values: StaticArray<i32>, low: i32, high: i32): void {
  if (low >= high) return;
  const pivot = values[(low + high) >> 1];
  let i = low, j = high;
  while (i <= j) {
    while (values[i] < pivot) i++;
    while (values[j] > pivot) j--;
    if (i <= j) swap(values, i++, j--);
  }
  quicksort(values, low, j);
  quicksort(values, i, high);
}

function rank(values: StaticArray<i32>, value: i32, low: i32, high: i32): i32 {
  if (low == high) return low;
  const middle = (low + high) >> 1;
  return values[middle] < value ? rank(values, value, middle + 1, high) : rank(values, value, low, middle);
}

export function run(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const score = scoreOpening(0, 0, 4 + (i & 7));
    scores[random() % HISTORY] = score;
    quicksort(scores, 0, HISTORY - 1);
    sum = sum * 31 + rank(scores, score, 0, HISTORY);
  }
  return sum ^ nodes;
}
