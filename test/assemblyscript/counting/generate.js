// Seeded programs that pass, store, overwrite and drop references in every way the passes look at.

import { seededRandom } from "../../harness/random.js";

const FUNCTIONS = 36;
const MAX_DEPTH = 2;

/** With `cycles`, a Cell can point at a Cell. Without, asc leaves the cycle collector out. */
const prelude = (cycles) => `
let sum = 0;
let state: u32 = 1;
function flip(): bool { state = state * 1664525 + 1013904223; return (state >> 20 & 1) == 1; }
function see(value: i32): void { sum = sum * 31 + value; }

class Leaf { constructor(public value: i32) {} }
class Cell {
  value: i32;
  leaf: Leaf;
  ${cycles ? "next: Cell | null = null;" : ""}
  constructor(leaf: Leaf) { this.leaf = leaf; this.value = sum & 1023; }
  getLeaf(): Leaf { return this.leaf; }
  setLeaf(leaf: Leaf): Cell { this.leaf = leaf; return this; }
}
class Wide extends Cell {
  extra: Leaf;
  constructor(leaf: Leaf) { super(leaf); this.extra = leaf; }
}
class Shelf {
  cell: Cell = new Cell(new Leaf(1));
  spare: Cell | null = null;
  cells: Cell[] = [new Cell(new Leaf(2)), new Cell(new Leaf(3))];
}
let shelf = new Shelf();
let current = new Cell(new Leaf(4));
function either(first: Cell | null, second: Cell): Cell { if (first) return first!; return second; }
function fresh(): Cell { return new Cell(new Leaf(sum & 255)); }
function restock(): void { current = fresh(); shelf = new Shelf(); }
function uncountedLeaf(): usize {
  let leaf: usize;
  if (isDefined(__new)) leaf = __new(4, idof<Leaf>());
  else leaf = __alloc(4, idof<Leaf>());
  store<i32>(leaf, 9);
  return leaf;
}
function takeCurrent(): Cell { let old = current; current = fresh(); return old; }
`;

class Writer {
  constructor(seed, cycles) {
    this.random = seededRandom(seed);
    this.cycles = cycles;
    this.names = 0;
    this.pointers = new Set();
  }

  /** Calls one of the choices; those that are false are left out. */
  oneOf(...choices) {
    return this.random.pick(choices.filter(Boolean))();
  }

  call(scope) {
    const callee = this.random.pick(scope.callees);
    const flat = { ...scope, callees: [], depth: MAX_DEPTH };
    const target = this.pointers.has(callee) ? `${callee}Pointer` : callee;
    return `${target}(${this.cell(flat)}, ${this.leaf(flat)})`;
  }

  cell(scope) {
    const inner = { ...scope, depth: scope.depth + 1 };
    const nests = scope.depth < MAX_DEPTH;
    const local = () => this.random.pick(scope.cells);
    const shared = () =>
      this.random.pick(["current", "shelf.cell", "shelf.cells[0]", "shelf.cells[1]"]);
    return this.oneOf(
      local,
      local,
      shared,
      () => "fresh()",
      !scope.isQuiet && (() => "takeCurrent()"),
      nests && (() => `<Cell>new ${this.random.pick(["Cell", "Wide"])}(${this.leaf(inner)})`),

      nests && (() => `either(${this.cell(inner)}, ${local()})`),
      nests && (() => `either(${this.cycles ? `${local()}.next` : "shelf.spare"}, ${local()})`),
      nests && scope.callees.length > 0 && (() => this.call(scope)),
    );
  }

  leaf(scope) {
    const cell = this.random.pick([...scope.cells, "current"]);
    return this.random.pick(["leaf", `${cell}.leaf`, `${cell}.getLeaf()`, "new Leaf(sum & 63)"]);
  }

  /** Only a function that is not quiet does this, so pairs around calls to the others can go. */
  store(scope) {
    const [from, to] = [this.random.pick(scope.cells), this.random.pick(scope.cells)];
    return this.random.pick([
      `current = ${from};`,
      `shelf.cell = ${from};`,
      `shelf.spare = ${this.random.pick([from, "null"])};`,
      `shelf.cells[${this.random.int(2)}] = ${from};`,
      `${to}.leaf = ${from}.leaf;`,
      `${to}.setLeaf(new Leaf(sum & 127));`,
      "current = fresh(); shelf = new Shelf();",
      "restock();",
      "restock();",
      ...(this.cycles
        ? [`${to}.next = ${from};`, `${from}.next = ${from};`, `${to}.next = null;`, "__collect();"]
        : []),
    ]);
  }

  statement(scope) {
    const local = () => this.random.pick(scope.cells);
    const inner = { ...scope, nesting: scope.nesting + 1 };
    const nests = scope.nesting < MAX_DEPTH;
    const declare = () => {
      const name = `c${this.names++}`;
      // Both compilers miscount ternaries in most other places.
      const value = this.random.int(6) === 0 ? "flip() ? current : fresh()" : this.cell(scope);
      scope.cells = [...scope.cells, name];
      return `let ${name} = ${value};`;
    };
    const loop = (i = `i${this.names++}`) =>
      `for (let ${i} = 0; ${i} < 2; ${i}++) {\n${this.block({ ...inner, callees: [] })}\n}`;
    return this.oneOf(
      declare,
      declare,
      () => `see(${local()}.leaf.value);`,
      () => `${local()} = ${this.cell(scope)};`,
      !scope.isQuiet && (() => this.store(scope)),
      !scope.isQuiet && (() => this.store(scope)),
      nests && (() => `if (flip()) {\n${this.block(inner)}\n} else {\n${this.block(inner)}\n}`),
      nests && (() => `if (flip() && flip()) return ${this.cell(scope)};`),
      nests && loop,
    );
  }

  /** Ends by reading some of its locals, which shows whether they lived that long. */
  block(outer, length = 1 + this.random.int(3)) {
    const scope = { ...outer };
    const lines = Array.from({ length }, () => this.statement(scope));
    const read = scope.cells.filter(() => this.random.int(3) > 0);
    return [...lines, ...read.map((cell) => `see(${cell}.value + ${cell}.leaf.value);`)].join("\n");
  }

  function(name, isQuiet, callees) {
    // Most functions are small, so that one hazard alone often decides about a pair.
    const isSmall = this.random.int(4) > 0;
    const hasPointer = this.random.int(6) === 0;
    if (hasPointer) this.pointers.add(name);
    const nesting = isSmall ? MAX_DEPTH : 0;
    const scope = { cells: ["cell"], depth: nesting / 2, nesting, isQuiet, callees };
    return `function ${name}(cell: Cell, leaf: Leaf): Cell {
${this.block(scope, 1 + this.random.int(isSmall ? 3 : 6))}
see(leaf.value);
return ${this.cell(scope)};
}
${hasPointer ? `let ${name}Pointer = ${name};` : ""}`;
  }
}

// How `run` passes each argument: held, read from a field, or at count 0.
const CELL_ARGUMENTS = ["held", "current", "shelf.cell"];
const LEAF_ARGUMENTS = ["leaf", "leaf", "current.leaf", "changetype<Leaf>(uncountedLeaf())"];

/** The source of a program whose export `run` returns a checksum of the objects that it read. */
export function generateProgram(seed, cycles) {
  const writer = new Writer(seed, cycles);
  const names = Array.from({ length: FUNCTIONS }, (_, index) => `f${index}`);
  const functions = names.map((name, index) =>
    writer.function(name, index < FUNCTIONS / 3, names.slice(0, index)),
  );
  const { pick } = writer.random;
  const calls = names.map(
    (name) => `restock(); see(${name}(${pick(CELL_ARGUMENTS)}, ${pick(LEAF_ARGUMENTS)}).value);`,
  );
  return `${prelude(cycles)}
${functions.join("\n")}
export function run(): i32 {
  for (let round = 0; round < 8; round++) {
    let held = fresh(), leaf = new Leaf(round);
    ${calls.join("\n    ")}
  }
  return sum;
}
export function collect(): void { __collect(); }
`;
}
