// Each export is one case for objects.test.js, and takes a count of iterations.

class Point {
  constructor(public x: i32, public y: i32) {}
  plus(other: Point): Point { return new Point(this.x + other.x, this.y ^ other.y); }
}
class Box { constructor(public value: i32) {} }
class Holder { box: Box | null = null; count: i32 = 0; }
class Segment { constructor(public from: Point, public to: Point) {} }
class Narrow { signed: i8 = 0; unsigned: u16 = 0; single: f32 = 0; wide: i64 = 0; }
class Shape { area(): i32 { return 1; } }
class Square extends Shape {
  constructor(public side: i32) { super(); }
  area(): i32 { return this.side * this.side; }
}

let keptPoint: Point | null = null;
let keptBox: Box | null = null;
let keptHolder: Holder | null = null;

// Frees what nothing holds, and overwrites it with new objects.
function churn(): void {
  __collect();
  for (let i = 0; i < 40; i++) memory.fill(__new(4 + (i & 1), idof<ArrayBuffer>()), 0xab, 4);
  memory.fill(__new(2000, idof<ArrayBuffer>()), 0xab, 2000);
}

export function temporaries(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Point(i, 1).plus(new Point(2, i)).plus(new Point(i, i)).x;
  return sum;
}

export function unused(n: i32): i32 {
  let count = 0;
  for (let i = 0; i < n; i++) new Point(count++, i);
  return count;
}

export function carriedAroundLoop(n: i32): i32 {
  let a = new Point(0, 1);
  let b = new Point(1, 5);
  for (let i = 0; i < n; i++) {
    const next = a.plus(b);
    a = b;
    b = next;
  }
  return a.x * 31 + b.y;
}

export function mutatedInLoop(n: i32): i32 {
  const point = new Point(0, 0);
  for (let i = 0; i < n; i++) {
    if (i & 1) point.x += i;
    else point.y -= i;
  }
  return point.x * 1000 + point.y;
}

export function nested(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const segment = new Segment(new Point(i, 2), new Point(7, i));
    sum += segment.to.y * segment.from.x + segment.to.x;
  }
  return sum;
}

export function nullable(n: i32): i32 {
  let best: Point | null = null;
  for (let i = 0; i < n; i++) {
    const score = (i * 7) % 11;
    if (i > 2 && (best === null || score > best.y)) best = new Point(i, score);
  }
  return best ? best.x : -1;
}

export function narrowFields(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const narrow = new Narrow();
    store<i8>(changetype<usize>(narrow), i * 77);
    store<u16>(changetype<usize>(narrow), i * -9001, 2);
    if (i & 1) narrow.single = <f32>i / 3;
    if (i & 2) narrow.wide = <i64>i << 40;
    sum += <i32>narrow.signed + <i32>narrow.unsigned + <i32>(narrow.single * 9) + <i32>(narrow.wide >> 39);
  }
  return sum;
}

export function fixedArrays(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const weights: StaticArray<i32> = [3, 5, 7];
    if (i & 1) weights[1] = i;
    sum += weights[0] * weights[1] + weights[2] + weights.length;
  }
  return sum;
}

export function virtualCall(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const shape: Shape = new Square(i);
    sum += shape.area() + i32(shape instanceof Square);
  }
  return sum;
}

export function comparedWithOthers(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const a = new Point(i, i);
    const b = new Point(i, i);
    const alias = a;
    sum = sum * 3 + i32(a === b) + 2 * i32(a === alias) + 4 * i32(b !== keptPoint);
  }
  return sum;
}

export function fieldTakesOverRoot(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const holder = new Holder();
    fill(holder, i);
    churn();
    sum = sum * 7 + holder.box!.value;
  }
  return sum;
}

// The host could change this, so an address that is computed with it must exist.
export let zero: usize = 0;

function boxInMemory(value: i32): Box {
  return changetype<Box>(changetype<usize>(new Box(value)) ^ zero);
}

function fill(holder: Holder, value: i32): void {
  holder.box = boxInMemory(value);
}

export function mergedFieldTakesOverRoot(n: i32): i32 {
  let previous = new Holder();
  fill(previous, 9);
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const holder = new Holder();
    fill(holder, i);
    churn();
    sum = sum * 7 + previous.box!.value;
    previous = holder;
  }
  return sum;
}

export function mergedWithObjectInMemory(n: i32): i32 {
  const shared = new Point(100, 0);
  keptPoint = shared;
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const point = i % 3 ? new Point(i, 0) : shared;
    keptPoint!.x++;
    sum = sum * 3 + point.x + i32(point === shared);
  }
  return sum;
}

export function escapesRarely(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const point = new Point(i, 1);
    if (i % 8 == 5) {
      keptPoint = point;
      point.y = 40;
    } else {
      sum += point.x + point.y;
    }
  }
  return sum + (n > 5 ? keptPoint!.x + keptPoint!.y : 0);
}

// Only the variable keeps the box alive under the raw pointer.
export function mergedRootOnly(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    let holder = new Holder();
    fill(holder, i);
    let raw = load<usize>(changetype<usize>(holder));
    if (i % 3 == 0) {
      holder = new Holder();
      fill(holder, -i);
      raw = load<usize>(changetype<usize>(holder));
    }
    churn();
    sum = sum * 7 + load<i32>(raw);
  }
  return sum;
}

export function rootedAfterRareEscape(n: i32): i32 {
  const holder = new Holder();
  let raw = memory.data(4);
  if (n & 1) {
    keptHolder = holder;
    fill(holder, n);
    raw = load<usize>(changetype<usize>(holder));
    keptHolder = null;
  }
  churn();
  return load<i32>(raw);
}

export function writtenAfterRareEscape(n: i32): i32 {
  keptPoint = new Point(0, 0);
  for (let i = 0; i < n; i++) {
    const point = new Point(i, 1);
    if (i == 5) keptPoint = point;
    point.x += 100;
  }
  return keptPoint!.x;
}

// Between `new Point` and its escape, the box is left with a local as its only owner.
export function detachedBeforeRareEscape(n: i32): i32 {
  keptHolder = new Holder();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    fill(keptHolder!, i);
    const point = new Point(i, 1);
    const holder = changetype<Holder>(keptHolder);
    const box = changetype<Box>(holder.box);
    holder.box = null;
    if (i % 4 == 1) keptPoint = point;
    sum = sum * 3 + box.value;
  }
  return sum;
}

export function writtenThroughMerge(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const a = new Point(1, 0);
    const b = new Point(2, 0);
    let either = a;
    if (i % 3 == 0) { either = b; churn(); }
    either.x += 10;
    sum = sum * 3 + a.x - b.x;
  }
  return sum;
}

export function writtenAfterMerge(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const a = new Point(1, 0);
    let either = a;
    if (i % 3 == 0) either = new Point(2, 0);
    a.x += 10;
    sum = sum * 3 + either.x;
  }
  return sum;
}

export function writtenAfterMergeInLoop(n: i32): i32 {
  const a = new Point(1, 0);
  let earlier = new Point(2, 0);
  let sum = 0;
  for (let i = 0; i < n; i++) {
    a.x += 10;
    sum = sum * 3 + earlier.x;
    earlier = a;
  }
  return sum;
}

export function comparedWithItself(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const a = new Point(1, 0);
    let either = a;
    if (i % 3 == 0) either = new Point(1, 0);
    sum = sum * 3 + i32(either === a);
  }
  return sum;
}

export function mergedClasses(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    let shape = new Shape();
    if (i % 3 == 0) shape = new Square(i);
    sum = sum * 3 + i32(shape instanceof Square);
  }
  return sum;
}

export function overlappingAccess(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const point = new Point(i * 0x1010101, i);
    sum += load<i32>(changetype<usize>(point), 2);
  }
  return sum;
}

export function arrayOfReferences(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const boxes = __new(4, idof<StaticArray<Box>>());
    const array = changetype<StaticArray<Box>>(boxes);
    putFirst(array, i);
    churn();
    sum = sum * 3 + array[0].value;
  }
  return sum;
}

function putFirst(array: StaticArray<Box>, value: i32): void {
  array[0] = boxInMemory(value);
}

export function pushed(n: i32): i32 {
  const points = new Array<Point>();
  for (let i = 0; i < n; i++) points.push(new Point(i, i));
  return n ? points[n - 1].x : 0;
}

// Frees what nothing holds, and zeroes it, so that the collector fails on a root that is left.
function wipeFreeMemory(): void {
  __collect();
  const blocks = memory.data(4 * 2200);
  for (let i = 0; i < 2200; i++) store<usize>(blocks + 4 * i, heap.alloc(12));
  for (let i = 0; i < 2200; i++) memory.fill(load<usize>(blocks + 4 * i), 0, 12);
}

function collectTwice(): void {
  __collect();
  __collect();
}

function keepNewBox(): void { keptBox = new Box(1); }
function takeKeptBox(holder: Holder): void { holder.box = keptBox; }

export function fieldDiesAfterRareEscape(n: i32): i32 {
  keepNewBox();
  const holder = new Holder();
  takeKeptBox(holder);
  if (n & 1) {
    keptHolder = holder;
    holder.box = null;
    keptBox = null;
    wipeFreeMemory();
  }
  collectTwice();
  return n;
}

export function staysDespiteRareEscape(n: i32): i32 {
  const point = new Point(n, 1);
  const overlap = load<i32>(changetype<usize>(point), 2);
  if (n & 1) {
    keptPoint = point;
    wipeFreeMemory();
  }
  collectTwice();
  return overlap;
}

class Wide {
  a: Box | null = null; b: Box | null = null; c: Box | null = null; d: Box | null = null;
  e: Box | null = null; f: Box | null = null; g: Box | null = null; h: Box | null = null;
}

function newKeptBox(value: i32): Box {
  const box = new Box(value);
  keptBox = box;
  return box;
}

export function wideInRecursion(depth: i32): i32 {
  if (depth == 0) return 0;
  const wide = new Wide();
  wide.a = newKeptBox(1); wide.b = newKeptBox(2); wide.c = newKeptBox(3); wide.d = newKeptBox(4);
  wide.e = newKeptBox(5); wide.f = newKeptBox(6); wide.g = newKeptBox(7); wide.h = newKeptBox(8);
  return wideInRecursion(depth - 1) + wide.h!.value;
}
