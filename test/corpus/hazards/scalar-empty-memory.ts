// Without static data the memory starts empty, and it stays so once the allocation is removed.

class Best { constructor(public index: i32, public score: i32) {} }

export function run(): i32 {
  let best: Best | null = null;
  for (let i = 0; i < 50; i++) {
    const score = (i * 37) % 101;
    if (!best || score > best.score) best = new Best(i, score);
  }
  return best ? best.index : -1;
}
