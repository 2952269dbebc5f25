// Random functions made of what the memory, range and loop passes look for: counters, comparisons
// near the ends of i32, checked accesses to arrays, and stores that may hit the arrays' own fields.
// An array is the address of its data, then its length.

const NUMBERS = [0, 1, 2, 3, 4, 7, 8, 255, -1, -2, -4, 2 ** 31 - 1, 2 ** 31 - 2, -(2 ** 31)];
const SMALL_NUMBERS = [0, 0, 1, 1, 2, -1];
const VARIABLES = ["$x", "$y", "$i", "$j"];
const ARRAYS = ["$a", "$b"];
const ORDERS = ["lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u", "eq", "ne"];
const OPERATIONS = "add sub mul and or xor shl shr_s shr_u div_s div_u rem_s rem_u".split(" ");
const ELEMENTS = [
  { load: "load8_u", store: "store8", scale: 0 },
  { load: "load16_s", store: "store16", scale: 1 },
  { load: "load", store: "store", scale: 2 },
];
const TURNS = 24;

const constant = (number) => `(i32.const ${number})`;
const get = (name) => `(local.get ${name})`;
const lengthOf = (array) => `(i32.load offset=4 ${array})`;

// A write past the end moves the array's data, and gives it a new length.
const GROWING_PUT = `(func $put (param $a i32) (param $i i32) (param $x i32)
  (if (i32.ge_u (local.get $i) ${lengthOf(get("$a"))}) (then
    (call $grew (local.get $i))
    (i32.store (local.get $a) (i32.add (i32.load (local.get $a)) (i32.const 12)))
    (i32.store offset=4 (local.get $a) (i32.and (i32.add (local.get $i) (i32.const 3)) (i32.const 63)))))
  (i32.store8 (i32.add (i32.load (local.get $a)) (local.get $i)) (local.get $x)))`;

class Writer {
  constructor(random, usesMemory) {
    Object.assign(this, random, { usesMemory });
  }

  // The last `memoryOnly` choices are left out of functions that use no memory.
  choose(choices, memoryOnly = 0) {
    return choices[this.int(choices.length - (this.usesMemory ? 0 : memoryOnly))]();
  }

  array() {
    return this.int(6) === 0 ? `(i32.load offset=8 ${get("$a")})` : get(this.pick(ARRAYS));
  }

  index() {
    const variable = get(this.pick(VARIABLES.slice(this.usesMemory ? 1 : 0)));
    return this.int(3) ? variable : `(i32.add ${variable} ${constant(this.pick(SMALL_NUMBERS))})`;
  }

  field() {
    const base = this.choose([
      () => this.array(),
      () => this.array(),
      () => `(i32.add ${this.array()} ${constant(this.pick([-4, 1, 4]))})`,
      () => constant(this.pick([8, 16])),
    ]);
    return `offset=${this.pick([0, 0, 4, 4, 6, 8])} ${base}`;
  }

  element({ scale }) {
    const [array, index] = [this.array(), this.index()];
    const failure = `(call $abort ${constant(this.int(3))}) (unreachable)`;
    const check = `(if (i32.ge_u ${index} ${lengthOf(array)}) (then ${failure}))`;
    const address = `(i32.add (i32.load ${array}) (i32.shl ${index} ${constant(scale)}))`;
    return `${this.int(10) ? check : ""} ${address}`;
  }

  value(depth = 2) {
    if (depth === 0) return this.int(3) ? this.index() : constant(this.pick(NUMBERS));
    const inner = () => this.value(this.int(depth));
    const kind = this.pick(ELEMENTS);
    const smaller = (a, b) => `(select ${a} ${b} (i32.${this.pick(ORDERS)} ${a} ${b}))`;
    return this.choose(
      [
        inner,
        () => `(i32.${this.pick(OPERATIONS)} ${inner()} ${inner()})`,
        () => `(i32.${this.pick(OPERATIONS)} ${inner()} ${constant(this.pick(NUMBERS))})`,
        () => smaller(this.value(0), this.value(0)),
        () => `(i32.${kind.load} ${this.field()})`,
        () => `(i32.${kind.load} ${this.element(kind)})`,
        () => `(i32.${kind.load} ${this.element(kind)})`,
        () => "(global.get $g)",
      ],
      4,
    );
  }

  condition(depth = 1) {
    const compare = () => `(i32.${this.pick(ORDERS)} ${this.value(this.int(2))} ${this.value(0)})`;
    if (depth === 0 || this.int(3)) return compare();
    const [first, second] = [this.condition(depth - 1), this.condition(depth - 1)];
    return this.choose([
      () => `(if (result i32) ${first} (then ${second}) (else (i32.const 0)))`,
      () => `(if (result i32) ${first} (then (i32.const 1)) (else ${second}))`,
      () => `(i32.${this.pick(["and", "or"])} ${first} ${second})`,
      () => this.value(1),
    ]);
  }

  loop(depth) {
    const counter = this.pick(["$i", "$j"]);
    const limit = this.usesMemory && this.int(2) ? lengthOf(this.array()) : this.value(0);
    const order = this.int(2) ? "lt_s" : this.pick(ORDERS);
    const test = `(i32.${order} ${get(counter)} ${limit})`;
    const start = this.int(3)
      ? `(local.set ${counter} ${this.int(2) ? "(i32.const 0)" : this.value(0)})`
      : "";
    const step = constant(this.pick([1, 1, 1, -1, 2]));
    const turn = `${this.statements(depth - 1)}
      (local.set ${counter} (i32.add ${get(counter)} ${step}))
      (if (i32.gt_u (local.tee $turns (i32.add ${get("$turns")} (i32.const 1))) ${constant(TURNS)})
        (then (return ${get("$seen")})))`;
    return this.choose([
      () => `${start} (loop $next (if ${test} (then ${turn} (br $next))))`,
      () => `${start} (loop $next (if ${test} (then ${turn} (br $next))))`,
      () => `${start} (if ${test} (then (loop $next ${turn} (br_if $next ${test}))))`,
      () => `${start} (loop $next ${turn} (br_if $next ${test}))`,
    ]);
  }

  statement(depth) {
    const see = (value) =>
      `(local.set $seen (i32.add (i32.mul ${get("$seen")} (i32.const 31)) ${value}))`;
    if (depth > 0 && this.int(2)) {
      if (this.int(2)) return this.loop(depth);
      const [yes, no] = [this.statements(depth - 1), this.statements(depth - 1)];
      return `(if ${this.condition()} (then ${yes}) (else ${no}))`;
    }
    const kind = this.pick(ELEMENTS);
    return this.choose(
      [
        () => see(this.condition()),
        () => see(this.value()),
        () => `(local.set ${this.pick(VARIABLES.slice(0, 2))} ${this.value()})`,
        () => `(i32.${kind.store} ${this.element(kind)} ${this.value(1)})`,
        () => `(i32.${kind.store} ${this.element(kind)} ${this.value(1)})`,
        () => `(i32.${kind.store} ${this.field()} ${this.value(this.int(2))})`,
        () => `(global.set $g ${this.value(1)})`,
        () => `(call $put ${this.array()} ${this.index()} ${this.value(1)})`,
        () => `(call $put ${this.array()} ${this.index()} ${this.value(1)})`,
      ],
      6,
    );
  }

  statements(depth) {
    return Array.from({ length: 1 + this.int(3) }, () => this.statement(depth)).join("\n");
  }
}

/** A module of functions named "0", "1" and so on, which take two arrays and two numbers. */
export function generateLoopModule(random, functionCount, usesMemory) {
  const writer = new Writer(random, usesMemory);
  const functions = Array.from(
    { length: functionCount },
    (
      _,
      index,
    ) => `(func (export "${index}") (param $a i32) (param $b i32) (param $x i32) (param $y i32)
      (result i32) (local $i i32) (local $j i32) (local $seen i32) (local $turns i32)
      ${writer.statements(usesMemory ? 1 + random.int(2) : 3)} ${get("$seen")})`,
  );
  const text = `(module (import "env" "abort" (func $abort (param i32)))
    (import "env" "grew" (func $grew (param i32)))
    (memory (export "memory") 1 1) (global $g (export "g") (mut i32) (i32.const 0))
    ${GROWING_PUT} ${functions.join("\n")})`;
  return { functions, text };
}

/** Arguments, and the first words of memory: small, so that arrays often overlap. */
export function generateLoopInput(random, usesMemory) {
  const address = () => (random.int(16) ? 8 * random.int(6) : 65536 - 4 * random.int(4));
  const number = () => random.pick(usesMemory && random.int(8) ? SMALL_NUMBERS : NUMBERS);
  const words = Array.from({ length: 24 }, (_, index) =>
    random.int(24) ? random.int(index % 2 ? 12 : 96) : number(),
  );
  return { args: [address(), address(), number(), number()], words };
}
