// Random functions in the manner of hand-tuned code: switches, state in globals and fields, counted
// loops, long sums and recursion. They have the imports and exports that observer.js expects, and
// names with a path, as asc gives them.

const constant = (number) => `(i32.const ${number | 0})`;
const get = (name) => `(local.get $${name})`;
const EDGES = [0, -1, 2 ** 31 - 1, 2 ** 31, 255, 65536];
const RELATIONS = ["lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u", "ne"];

class Writer {
  constructor(random) {
    Object.assign(this, random);
  }

  repeat(least, most, write) {
    return Array.from({ length: least + this.int(most - least + 1) }, (_, i) => write(i)).join(" ");
  }

  address() {
    return this.pick([
      `offset=${4 * this.int(3)} ${get("p")}`,
      `offset=${4 * this.int(3)} ${get("p")}`,
      get("q"),
      `(i32.add ${get("q")} (i32.shl ${get("i")} ${constant(2)}))`,
      constant(64 + 4 * this.int(2)),
      `offset=${this.pick([8, 60, 68, 128])} (i32.and ${get("x")} ${constant(this.pick([3, 60]))})`,
      `offset=16 (i32.shl (i32.add ${get("i")} ${constant(this.int(7) - 3)}) ${constant(2)})`,
    ]);
  }

  value(depth = 2) {
    const leaves = [
      () => get(this.pick(["x", "y", "i"])),
      () => constant(this.int(9) - 2),
      () => `(global.get ${this.pick(["$g", "$h"])})`,
      () => `(i32.load ${this.address()})`,
    ];
    const inner = () => this.value(depth - 1);
    const branches = [
      () => `(i32.add (i32.add ${inner()} ${inner()}) (i32.add ${inner()} ${inner()}))`,
      () => `(i32.add ${inner()} (i32.shl (i32.sub ${inner()} ${constant(3)}) ${constant(34)}))`,
      () => `(i32.${this.pick(["xor", "mul", "add"])} ${inner()} ${inner()})`,
      () => `(if (result i32) ${inner()} (then ${inner()}) (else ${inner()}))`,
    ];
    return this.pick(depth > 0 ? [...leaves, ...branches] : leaves)();
  }

  test(first, stride) {
    const number = () =>
      constant(this.int(12) === 0 ? this.pick(EDGES) : first + stride * this.int(14));
    if (this.int(5) > 0) return `(i32.eq ${get("x")} ${number()})`;
    const tested = this.pick([get("x"), `(i32.sub ${get("x")} ${number()})`]);
    const operands = this.int(2) ? [tested, number()] : [number(), tested];
    return `(i32.${this.pick(RELATIONS)} ${operands.join(" ")})`;
  }

  /** Cases that return constants, or that fall through into each other. */
  decision() {
    const [first, stride] = [this.pick([0, 1, 9, -5]), this.pick([1, 1, 3, 5, 1000])];
    const test = () => this.test(first, stride);
    if (this.int(2)) {
      const scale = this.pick([2, 4, 300, 70000]);
      const answer = () => `(return ${constant(this.int(scale) - 1)})`;
      return `${this.repeat(3, 24, () => `(if ${test()} (then ${answer()}))`)} ${answer()}`;
    }
    const count = 1 + this.int(6);
    let code = `${this.repeat(3, 24, () => `(br_if ${this.int(count)} ${test()})`)} (br ${count})`;
    for (let i = 0; i < count; i++) {
      const leaves = this.int(3) ? `(br ${count - 1 - i})` : "";
      code = `(block ${code}) (local.set $y (i32.add ${get("y")} ${constant(7 << i)})) ${leaves}`;
    }
    return `(block ${code}) ${get("y")}`;
  }

  statement(depth) {
    const rarely = (code) =>
      `(if (i32.eqz (i32.and ${this.value(1)} ${constant(3)})) (then ${code}))`;
    const update = (name) =>
      `(global.set ${name} (i32.add (global.get ${name}) ${this.value(this.int(2))}))`;
    const updateField = (at) => `(i32.store ${at} (i32.add (i32.load ${at}) ${this.value(0)}))`;
    return this.pick([
      () => update("$g"),
      () => update("$h"),
      () => updateField(this.address()),
      () => updateField(`offset=4 ${get("p")}`),
      () => `(local.set ${this.pick(["$x", "$y"])} ${this.value()})`,
      () => rarely(`(call ${this.pick(["$t/touch-g", "$t/touch-memory", "$t/report"])})`),
      () => rarely(this.pick(["(br $out)", `(call $abort ${get("y")}) (unreachable)`])),
      () => rarely(`(local.set $y (i32.div_u ${get("y")} ${this.value(0)}))`),
      () => (depth < 3 ? this.loop(depth + 1) : update("$g")),
    ])();
  }

  loop(depth) {
    const counter = ["i", "j", "k"][depth - 1];
    const [start, step, trips] = [this.pick([0, 3, -2]), this.pick([1, 2, -1]), this.int(6)];
    const count = this.int(3) ? constant(trips) : `(i32.and ${get("n")} ${constant(7)})`;
    const end = `(i32.add ${constant(start)} (i32.mul ${count} ${constant(step)}))`;
    const goesOn = `(i32.${step > 0 ? "lt_s" : "gt_s"} ${get(counter)} ${end})`;
    const body = `${this.repeat(1, 4, () => this.statement(depth))}
      (local.set $${counter} (i32.add ${get(counter)} ${constant(step)}))`;
    const code = this.int(2)
      ? `(if ${goesOn} (then ${body} (br 1)))`
      : `${body} (br_if 0 ${goesOn})`;
    return `(local.set $${counter} ${constant(start)}) (loop ${code})`;
  }

  loops() {
    const vouches = this.int(2) ? `(local.set $y (i32.load offset=8 ${get("p")}))` : "";
    return `(block $out ${vouches} ${this.repeat(1, 2, () => this.loop(1))})
      (i32.xor ${get("y")} (i32.mul (global.get $h) ${get("x")}))`;
  }

  recursion(name) {
    const call = () => `(call ${name} ${get("p")} ${get("q")} ${this.value(1)}
      (i32.sub (i32.and ${get("n")} ${constant(7)}) ${constant(1)}))`;
    const combined = (inner) => {
      const operands = [inner, this.pick([() => this.value(0), call])()];
      if (this.int(2)) operands.reverse();
      return `(i32.${this.pick(["add", "add", "mul", "and", "sub"])} ${operands.join(" ")})`;
    };
    const result = () =>
      this.pick([call, () => combined(call()), () => combined(combined(call()))])();
    const base = `(if (i32.le_u (i32.and ${get("n")} ${constant(7)}) ${constant(2)})
      (then (return ${this.value(0)})))`;
    const first = this.int(4) ? "" : `(global.set $g (i32.add (global.get $g) ${get("x")}))`;
    return `${first} ${base} (if (result i32) ${this.value(1)} (then ${result()}) (else ${result()}))`;
  }
}

export function generateTunedModule(random, count) {
  const writer = new Writer(random);
  const functions = Array.from({ length: count }, (_, index) => {
    const name = `$t/f${index}`;
    const body = writer[random.pick(["decision", "loops", "loops", "recursion"])](name);
    return `(func ${name} (export "${index}") (param $p i32) (param $q i32) (param $x i32) (param $n i32)
      (result i32) (local $y i32) (local $i i32) (local $j i32) (local $k i32)
      (global.set $h ${get("n")}) ${body})`;
  });
  const text = `(module
    (import "env" "abort" (func $abort (param i32)))
    (import "env" "grew" (func $log (param i32)))
    (memory (export "memory") 1)
    (global $g (export "g") (mut i32) (i32.const 0))
    (global $h (mut i32) (i32.const 0))
    (func $t/touch-g (global.set $g (i32.mul (global.get $g) (global.get $h))))
    (func $t/touch-memory (i32.store (i32.const 68) (i32.add (i32.load (i32.const 64)) (i32.const 1))))
    (func $t/report (call $log (global.get $h)) (call $log (i32.load (i32.const 68))))
    ${functions.join("\n")})`;
  return { functions, text };
}

/** Pointers that overlap, or lie at the end of memory, and selectors in and around the cases. */
export function generateTunedInput({ int, pick }) {
  const pointer = () => pick([56, 60, 62, 64, 68, 16, 200, 65528, -4]);
  const near = pick([0, 1, 9, -5]) + pick([1, 1, 3, 5, 1000]) * (int(17) - 1);
  const selector = int(8) ? near : pick(EDGES) + int(3) - 1;
  const words = Array.from({ length: 64 }, () => int(5));
  return { args: [pointer(), pointer(), selector, int(8)], words };
}
