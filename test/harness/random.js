/** Choices that depend only on the seed. */
export function seededRandom(seed) {
  let state = seed;
  const int = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { int, pick: (items) => items[int(items.length)] };
}
