// Exercises the allocator for heap.test.js.

class Node {
  constructor(public next: Node | null, public value: i32) {}
}

let seed: u32 = 1;
function random(bound: u32): i32 {
  seed = seed * 1664525 + 1013904223;
  return (seed >>> 8) % bound;
}

function randomSize(): i32 {
  const kind = random(16);
  return random(kind < 11 ? 64 : kind < 15 ? 1100 : 9000);
}

function expectBytes(address: usize, size: i32, value: i32): void {
  for (let i = 0; i < size; i++) assert(load<u8>(address + i) == <u8>value, "overwritten");
}

// Buffers and unmanaged blocks of every size come and go. Each starts as zeros and keeps its bytes.
export function mixSizes(steps: i32, slotCount: i32): i32 {
  const buffers = new StaticArray<ArrayBuffer | null>(slotCount);
  const blocks = new StaticArray<usize>(slotCount);
  let total = 0;
  for (let step = 0; step < steps; step++) {
    const size = randomSize();
    const buffer = new ArrayBuffer(size);
    assert(buffer.byteLength == size && changetype<usize>(buffer) % 16 == 0, "misplaced");
    expectBytes(changetype<usize>(buffer), size, 0);
    const slot = random(slotCount);
    memory.fill(changetype<usize>(buffer), <u8>(slot + 1), size);
    total += size;
    if (random(4) != 0) continue;

    const old = buffers[slot];
    if (old) expectBytes(changetype<usize>(old), old.byteLength, slot + 1);
    buffers[slot] = buffer;
    const block = blocks[slot];
    if (block) expectBytes(block, 8, slot + 1);
    if (block && random(2)) {
      heap.free(block);
      blocks[slot] = 0;
    } else {
      blocks[slot] = block ? heap.realloc(block, 8 + size) : heap.alloc(8 + size);
      memory.fill(blocks[slot], <u8>(slot + 1), 8 + size);
    }
    if (random(200) == 0) __collect();
  }
  return total;
}

let list: Node | null = null;

export function growList(count: i32): i32 {
  for (let i = 0; i < count; i++) list = new Node(list, i);
  let sum = 0;
  let node = list;
  while (node) {
    sum += node.value;
    node = node.next;
  }
  return sum;
}

// Leaves one object, and so a region with room, and then takes an unmanaged block.
export function blockAfterObject(bytes: i32): bool {
  growList(3);
  return heap.alloc(bytes) != 0;
}

export function buffer(bytes: i32): i32 {
  return new ArrayBuffer(bytes).byteLength;
}

export function copy(to: usize, from: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}
