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

function serve(steps: i32): void { for (let i = 0; i < steps; i++) advance(); }

// Keeps `serve` a call.
export function serveTwice(steps: i32): void { serve(steps); serve(steps + 1); }

function startOnce(bytes: i32): void {
  const first = new Node();
  buffer = new ArrayBuffer(bytes + 1);
  head = first;
  tail = first;
}

export function startedBeforeColdCall(steps: i32): void {
  startOnce(steps & 7);
  if (steps > 0) {
    serve(steps);
    throw new Error("the connection ended");
  }
}

// It has enough roots for a frame to be smaller than pushes.
function startWithScratch(length: i32): void {
  const short = new StaticArray<i32>(length), long = new StaticArray<i32>(length + 1);
  const first = new Node();
  buffer = new ArrayBuffer(short.length);
  buffer = new ArrayBuffer(long.length);
  buffer = new ArrayBuffer(3);
  buffer = new ArrayBuffer(5);
  head = first;
  tail = first;
}

export function startedInLoopWithoutCalls(steps: i32): void {
  for (let i = 0; i < steps; i++) {
    if (!head) startWithScratch(steps & 7);
    const node = changetype<Node>(__new(offsetof<Node>(), idof<Node>()));
    tail!.next = node;
    tail = node;
    head = head!.next;
  }
}

@external("host", "read")
declare function read(into: ArrayBuffer): i32;

function readChunk(bytes: i32): i32 {
  const data = new Uint8Array(bytes);
  return read(data.buffer) + data[0];
}

// Each chunk is garbage by the time the next one is allocated.
export function chunksInLoop(bytes: i32): i32 {
  let sum = 0;
  for (let i = 0; i < 20; i++) sum += readChunk(bytes * 20);
  return sum;
}
