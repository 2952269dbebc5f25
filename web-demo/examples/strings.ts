// Strings do need the heap. Whittle makes each
// allocation cheaper, and says what stayed.

const SYLLABLES = ["ka", "lo", "mi", "ne", "su", "ta"];

function wordFor(seed: u32): string {
  let word = "";
  for (let i = 0; i < 4; i++) {
    word += SYLLABLES[seed % 6];
    seed /= 6;
  }
  return word;
}

export function run(words: i32): i32 {
  const counts = new Map<string, i32>();
  let seed: u32 = 1;
  let most = 0;

  for (let i = 0; i < words; i++) {
    seed = seed * 1664525 + 1013904223;
    const word = wordFor(seed >> 8);
    let count = 1;
    if (counts.has(word)) count += counts.get(word);
    counts.set(word, count);
    most = max(most, count);
  }
  return most;
}
