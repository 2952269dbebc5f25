// A cache with open addressing, whose entries are unmanaged records in one block of memory.

const CAPACITY = 4096, MASK = CAPACITY - 1;

@unmanaged
class Entry {
  key: u32;
  value: i32;
  hits: u32;
}

const enum Request { Get, Add, Remove }

let table: usize = 0;
let size = 0, probes = 0;

@inline function entryAt(slot: i32): Entry { return changetype<Entry>(table + slot * offsetof<Entry>()); }

function homeOf(key: u32): i32 {
  key = (key ^ (key >> 16)) * 0x45d9f3b;
  return (key ^ (key >> 15)) & MASK;
}

/** The slot that holds the key, or else the empty one where it belongs. No key is zero. */
function find(key: u32): i32 {
  let slot = homeOf(key);
  while (entryAt(slot).key && entryAt(slot).key != key) {
    slot = (slot + 1) & MASK;
    probes++;
  }
  return slot;
}

/** Moves later entries back into the hole, so that no tombstone is needed. */
function removeAt(hole: i32): void {
  for (let slot = (hole + 1) & MASK; entryAt(slot).key; slot = (slot + 1) & MASK) {
    if (((slot - homeOf(entryAt(slot).key)) & MASK) < ((slot - hole) & MASK)) continue;
    memory.copy(changetype<usize>(entryAt(hole)), changetype<usize>(entryAt(slot)), offsetof<Entry>());
    hole = slot;
  }
  memory.fill(changetype<usize>(entryAt(hole)), 0, offsetof<Entry>());
  size--;
}

function serve(request: Request, key: u32, amount: i32): i32 {
  const slot = find(key), entry = entryAt(slot);
  switch (request) {
    case Request.Get:
      return entry.key ? entry.value + ++entry.hits : -1;
    case Request.Add:
      if (!entry.key) size++;
      entry.key = key;
      return (entry.value += amount);
    default:
      if (entry.key) removeAt(slot);
      return size;
  }
}

export function serveBatch(seed: u32): i32 {
  let sum = 0;
  for (let i = 0; i < 1000; i++) {
    seed = seed * 747796405 + 2891336453;
    const kind = seed >> 29;
    sum += serve(kind < 5 ? Request.Get : kind < 7 ? Request.Add : Request.Remove, 1 + ((seed >> 8) % 3500), i);
  }
  return sum;
}

export function run(n: i32): i32 {
  table = heap.alloc(CAPACITY * offsetof<Entry>());
  memory.fill(table, 0, CAPACITY * offsetof<Entry>());
  let sum = 0;
  for (let i = 0; i < n; i++) sum = sum * 31 + serveBatch(i);
  return sum ^ probes;
}
