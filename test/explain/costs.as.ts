// Each line that the tests look for ends in a label.

class Point {
  constructor(
    public x: i32,
    public y: i32,
  ) {}
}

let kept = new Point(0, 0);

export function buffers(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const buffer = new Array<i32>(n); // buffer
    sum += buffer.indexOf(i);
  }
  return sum;
}

// It calls itself, so it is never inlined.
function countFields(text: string, depth: i32): i32 {
  if (depth > 0) return 1 + countFields(text, depth - 1);
  return text.split(",").length; // split
}

export function fields(n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += countFields("a,b", i); // call
  }
  return sum;
}

export function stored(points: Point[], n: i32): void {
  for (let i = 0; i < n; i++) {
    points[i] = new Point(i, n); // element
  }
}

export function nested(n: i32): void {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      for (let k = 0; k < n; k++) {
        kept = new Point(i + j, k); // deep
      }
    }
  }
}

export function gather(values: Int32Array, n: i32): i32 {
  let sum = kept.x;
  for (let i = 0; i < n; i++) {
    sum += values[sum]; // index
  }
  return sum;
}

export function callback(values: i32[]): void {
  values.forEach((value) => {
    kept = new Point(value, 1); // callback
  });
}

export function label(n: i32): string {
  let text = "";
  for (let i = 0; i < n; i++) {
    text += "x"; // concat
  }
  return text;
}

export function encoded(text: string, n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += String.UTF8.encode(text).byteLength; // encode
  }
  return sum;
}

export function joined(a: string, b: string, n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += `${a}-${b}!`.length; // template
    sum += [i, n].indexOf(sum); // literal
  }
  return sum;
}

class Pair {
  first: i32;
  second: i32;
}

let pair: Pair = { first: 0, second: 0 };

export function pairs(n: i32): i32 {
  let sum = pair.first;
  for (let i = 0; i < n; i++) {
    sum += i;
    pair = { first: i, second: sum }; // record
  }
  return sum;
}

export function once(n: i32): i32[] {
  return new Array<i32>(n); // once
}
