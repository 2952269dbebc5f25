// A short queue, for retention.test.js. Whatever holds its first node holds every later one.

class Node { next: Node | null = null; }

let head: Node | null = null;
let tail: Node | null = null;
let buffer: ArrayBuffer | null = null;

// Once inlined, this puts the first node in a slot of its caller.
function start(bytes: i32): void {
  const first = new Node();
  buffer = new ArrayBuffer(bytes);
  head = first;
  tail = first;
}

function advance(): void {
  const node = new Node();
  tail!.next = node;
  tail = node;
  head = head!.next;
}

export function startedBeforeLoop(steps: i32): void {
  start(steps & 7);
  for (let i = 0; i < steps; i++) advance();
}

export function startedInLoop(steps: i32): void {
  for (let i = 0; i < steps; i++) {
    if (!head) start(steps & 7);
    advance();
  }
}
