// Persistent leftist heaps and lists on the stub runtime, which is reset after each request.

@final
class Heap {
  constructor(readonly key: i32, readonly rank: i32, readonly left: Heap | null, readonly right: Heap | null) {}
}

@final
class List {
  constructor(readonly head: i32, readonly tail: List | null) {}
}

@inline function rankOf(heap: Heap | null): i32 { return heap ? heap.rank : 0; }

function join(key: i32, a: Heap | null, b: Heap | null): Heap {
  return rankOf(a) >= rankOf(b) ? new Heap(key, rankOf(b) + 1, a, b) : new Heap(key, rankOf(a) + 1, b, a);
}

function merge(a: Heap | null, b: Heap | null): Heap | null {
  if (!a) return b;
  if (!b) return a;
  return a.key <= b.key ? join(a.key, a.left, merge(a.right, b)) : join(b.key, b.left, merge(a, b.right));
}

function build(seed: u32, count: i32): Heap | null {
  let heap: Heap | null = null;
  for (let i = 0; i < count; i++) {
    seed = seed * 1103515245 + 12345;
    heap = merge(heap, new Heap(seed >> 16, 1, null, null));
  }
  return heap;
}

function smallest(heap: Heap | null, count: i32): List | null {
  let list: List | null = null;
  while (heap && count--) {
    list = new List(heap.key, list);
    heap = merge(heap.left, heap.right);
  }
  return list;
}

function height(heap: Heap | null): i32 {
  return heap ? 1 + max(height(heap.left), height(heap.right)) : 0;
}

export function handleRequest(seed: i32): i32 {
  const heap = build(seed, 200);
  let hash = height(heap);
  let list = smallest(heap, 50);
  while (list) {
    hash = hash * 31 + list.head;
    list = list.tail;
  }
  __reset();
  return hash;
}

export function run(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = rotl(sum, 5) ^ handleRequest(i);
  return sum;
}
