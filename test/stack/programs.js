// Random functions full of what the stack passes look for: few locals and constants, so that sets
// meet gets and tails repeat; branches of every kind; values that wait on the stack; dead code.

const LOCALS = 5;
const MAX_DEPTH = 4;
const CONSTANTS = [0, 0, 1, 1, 2, 3, -1, 64, -65];
const OPERATORS = ["add", "sub", "xor", "and", "mul", "lt_s", "ge_u", "gt_u", "eq", "ne"];

const PRELUDE = `
  (import "host" "log" (func $log (param i32) (result i32)))
  (memory (export "memory") 1)
  (global $state (export "state") (mut i32) (i32.const 0))
  (tag $error (param i32))
  (func $risky (param i32) (result i32)
    (if (i32.and (local.get 0) (i32.const 1)) (then (throw $error (local.get 0))))
    (local.get 0))`;

export class Random {
  constructor(seed) {
    this.state = seed * 2654435761 + 1;
  }

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}

class FunctionWriter {
  constructor(random, exceptions) {
    this.random = random;
    this.exceptions = exceptions;
    this.labels = [];
    this.depth = 0;
    // Each function has its own mix, so that some are dense in each pattern.
    this.tailOdds = random.pick([1, 1, 2, 6]);
    this.exitOdds = random.pick([2, 4, 8]);
    this.leafWeight = random.pick([1, 2, 5]);
    this.endingOperands = random.pick([1, 1, 3]);
    this.ending = "i32.const 9000 i32.xor i32.sub ".repeat(this.endingOperands - 1);
    this.ending += random.pick([
      `local.set ${this.local()}`,
      `i32.const 700 i32.add call $risky local.set ${this.local()}`,
      `local.set ${this.local()} local.get 0 if local.get 1 br_if 0 local.get 2 call $log drop end`,
      "i32.const 700 i32.add global.set $state",
    ]);
  }

  local() {
    return this.random.below(LOCALS);
  }

  tail() {
    const operand = () => (this.random.below(2) ? "local.get 1" : this.value());
    return `${Array.from({ length: this.endingOperands }, operand).join(" ")} ${this.ending}`;
  }

  /** Takes one of `leaves`, or above the depth limit one of `branches` too. */
  choose(leaves, branches) {
    const choices = this.depth < MAX_DEPTH ? [...leaves, ...branches] : leaves;
    this.depth++;
    const text = this.random.pick(choices)();
    this.depth--;
    return text;
  }

  value() {
    const get = () => `local.get ${this.local()}`;
    const binary = () => `${this.value()} ${this.value()} i32.${this.random.pick(OPERATORS)}`;
    const constant = () => `i32.const ${this.random.pick(CONSTANTS)}`;
    const test = () => `${get()} ${this.random.pick(["i32.eqz", `${get()} i32.lt_s`])}`;
    const simple = () => this.random.pick([get, constant, test])();
    const leaves = [get, get, get, constant, test, () => "global.get $state"];
    return this.choose(Array(this.leafWeight).fill(leaves).flat(), [
      binary,
      binary,
      () => `${this.value()} i32.eqz`,
      () => `${this.value()} local.tee ${this.local()}`,
      () => `${this.value()} ${this.random.pick(["call $log", "call $risky", "i32.load8_u"])}`,
      () => `${this.value()} ${this.statement()}`,
      () => this.construct(1),
      () =>
        `${this.value()} if (result i32) ${constant()} else ${this.inBlock(1, () => this.value())} end`,
      () => `${this.value()} if (result i32) ${simple()} else ${simple()} end`,
    ]);
  }

  statement() {
    const set = () => `${this.value()} local.set ${this.local()}`;
    const construct = () => this.construct(0);
    const branch = () => this.conditionalBranch();
    return this.choose(
      [set, set, set, branch, branch, () => `${this.value()} drop`, () => this.tail()],
      [
        construct,
        construct,
        construct,
        () => `${this.value()} global.set $state`,
        () => `${this.value()} i32.const 3 i32.and ${this.value()} i32.store8`,
      ],
    );
  }

  inBlock(carries, write) {
    this.labels.push(carries);
    const text = write();
    this.labels.pop();
    return text;
  }

  /** Each way back to a loop's start burns fuel there, so every function ends. */
  construct(results) {
    const type = results ? "(result i32)" : "";
    const arm = () => this.arm(results);
    const burn = "local.get $fuel i32.const 1 i32.sub local.tee $fuel i32.eqz if unreachable end";
    const block = () => this.inBlock(results, () => `block ${type} ${arm()} end`);
    const branch = () =>
      this.value() +
      this.inBlock(results, () => {
        const hasElse = results || this.random.below(2);
        return ` if ${type} ${arm()} ${hasElse ? `else ${arm()}` : ""} end`;
      });
    const loop = () => this.inBlock(0, () => `loop ${type} ${burn} ${arm()} end`);
    const withParameter = () =>
      this.value() +
      this.inBlock(
        results,
        () => ` block (param i32) ${type} local.set ${this.local()} ${arm()} end`,
      );
    const guarded = () => {
      if (this.exceptions === "table") {
        const handler = this.labelCarrying(0);
        const clause = handler === undefined ? "" : `(catch_all ${handler})`;
        return this.inBlock(results, () => `try_table ${type} ${clause} ${arm()} end`);
      }
      if (this.random.below(3) === 0) {
        const target = this.random.below(this.labels.length);
        return this.inBlock(results, () => `try ${type} ${arm()} delegate ${target}`);
      }
      const catches = () => `catch $error local.set ${this.local()} ${arm()}`;
      return this.inBlock(results, () => `try ${type} ${arm()} ${catches()} end`);
    };
    return this.random.pick([block, block, branch, branch, branch, loop, withParameter, guarded])();
  }

  arm(results) {
    const parts = Array.from({ length: this.random.pick([0, 1, 1, 2, 3]) }, () => this.statement());
    if (this.random.below(this.tailOdds) === 0) parts.push(this.tail());
    if (this.random.below(this.exitOdds) === 0) {
      if (this.random.below(8) === 0) parts.push(this.value());
      parts.push(this.exit());
      if (this.random.below(8) > 0) return parts.join("\n");
      parts.push("i32.add drop");
    }
    if (results) parts.push(this.value());
    return parts.join("\n");
  }

  labelCarrying(count) {
    const depths = this.labels.toReversed().flatMap((carries, i) => (carries === count ? [i] : []));
    return this.random.pick(depths.slice(0, 3));
  }

  conditionalBranch() {
    const carries = Number(this.random.below(3) === 0);
    const label = this.labelCarrying(carries);
    if (label === undefined) return "nop";
    if (carries && this.random.below(2)) {
      return `${this.value()} if i32.const ${this.random.below(2)} br ${label + 1} end`;
    }
    if (carries) return `${this.value()} ${this.value()} br_if ${label} drop`;
    return `${this.value()} br_if ${label}`;
  }

  exit() {
    const carries = this.labels.at(-1 - this.random.below(Math.min(3, this.labels.length)));
    const carried = carries ? this.value() : "";
    const label = () => this.labelCarrying(carries);
    const table = () => Array.from({ length: 1 + this.random.below(4) }, label).join(" ");
    const branch = () => `${carried} br ${label()}`;
    return this.random.pick([
      ...Array(6).fill(branch),
      () => `${carried} ${this.value()} br_table ${table()}`,
      () => `${this.labels[0] ? this.value() : ""} return`,
      () => "unreachable",
    ])();
  }

  write(name) {
    const results = this.random.below(2);
    this.labels.push(results);
    const shown = Array.from({ length: this.random.below(3) }, () => `local.get ${this.local()}`);
    return `(func $${name} (export "${name}") (param i32 i32) ${results ? "(result i32)" : ""}
      (local ${"i32 ".repeat(LOCALS - 2)}) (local $fuel i32)
      i32.const 6 local.set $fuel
      ${this.construct(0)} ${this.statement()} ${this.construct(0)}
      ${shown.map((get) => `${get} call $log drop`).join(" ")}
      ${this.arm(results)})`;
  }
}

/** A module as text, and calls that exercise it. `exceptions` is "legacy" or "table". */
export function generateProgram(seed, functionCount, exceptions = "legacy") {
  const random = new Random(seed);
  const names = Array.from({ length: functionCount }, (_, index) => `f${index}`);
  const functions = names.map((name) => new FunctionWriter(random, exceptions).write(name));
  const argumentLists = [0, 1, 2, 3].map((first) => [first, random.below(3)]);
  return {
    text: `(module ${PRELUDE}\n${functions.join("\n")})`,
    functions,
    calls: names.flatMap((name) => argumentLists.map((args) => ({ name, args }))),
  };
}
