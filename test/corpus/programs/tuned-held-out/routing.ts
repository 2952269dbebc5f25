// Dijkstra's shortest paths on a road network in adjacency arrays, with a binary heap.

const NODES = 1024, DEGREE = 4;

@final
class Queue {
  private items: StaticArray<u64> = new StaticArray<u64>(NODES * DEGREE);
  size: i32 = 0;

  push(distance: u32, node: i32): void {
    const item = (<u64>distance << 32) | node;
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (unchecked(this.items[parent]) <= item) break;
      unchecked((this.items[at] = this.items[parent]));
      at = parent;
    }
    unchecked((this.items[at] = item));
  }

  pop(): u64 {
    const items = this.items, first = unchecked(items[0]), last = unchecked(items[--this.size]);
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && unchecked(items[child + 1] < items[child])) child++;
      if (last <= unchecked(items[child])) break;
      unchecked((items[at] = items[child]));
      at = child;
    }
    unchecked((items[at] = last));
    return first;
  }
}

const targets = new Uint16Array(NODES * DEGREE), lengths = new Uint16Array(NODES * DEGREE);
const distances = new Uint32Array(NODES);
const queue = new Queue();

function buildRoads(): void {
  for (let edge = 0, seed: u32 = 3; edge < NODES * DEGREE; edge++) {
    seed = seed * 69069 + 1;
    targets[edge] = (edge / DEGREE + (edge % DEGREE ? <i32>(seed >> 26) - 32 : 1)) & (NODES - 1);
    lengths[edge] = 10 + ((seed >> 12) & 255);
  }
}

function relax(node: i32, distance: u32): void {
  if (distance >= unchecked(distances[node])) return;
  unchecked((distances[node] = distance));
  queue.push(distance, node);
}

export function route(from: i32, to: i32): u32 {
  distances.fill(u32.MAX_VALUE);
  queue.size = 0;
  relax(from, 0);
  while (queue.size) {
    const item = queue.pop(), node = <i32>item, distance = <u32>(item >> 32);
    if (node == to) break;
    if (distance > unchecked(distances[node])) continue;
    for (let edge = node * DEGREE; edge < (node + 1) * DEGREE; edge++) {
      relax(unchecked(targets[edge]), distance + unchecked(lengths[edge]));
    }
  }
  return distances[to];
}

export function run(n: i32): i32 {
  buildRoads();
  let sum: u32 = 0;
  for (let i = 0; i < n; i++) sum = sum * 31 + route((i * 37) % NODES, (i * 101 + 500) % NODES);
  return sum;
}
