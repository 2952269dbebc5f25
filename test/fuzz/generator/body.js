// Writes one function as flat, stacky text: statements run between operands, blocks take and leave
// several values, and branches abandon what is on the stack. Code is nested arrays of strings.

import { countedLoop, deadCode, jump, structured } from "./control.js";
import { OPERANDS } from "./operands.js";
import { isDefaultable, TYPES, typeUse } from "./types.js";

const MAX_DEPTH = 7;
// Bounds the calls that one call can lead to, so that every run is short.
const MAX_COST = 2000;

export class Body {
  locals = [];
  readable = [];
  labels = [];
  reusable = [];
  depth = 0;
  repeats = 1;
  cost = 1;
  // Counts the pieces that are only valid, or only finite, where they stand.
  pinnedCount = 0;

  constructor(module, { params, results }, size) {
    Object.assign(this, { module, random: module.random, params, results, size });
    const own = ["i32", "i32", "i64", ...this.someTypes(0, 5)];
    this.variables = [
      ...params.map((type, index) => ({ name: String(index), type })),
      ...own.map((type) => ({ name: this.newLocal(type), type })),
    ];
    this.readable = [...this.variables];
    this.pointers = [this.newLocal("i32"), this.newLocal("i32")];
  }

  anyType = () => this.random.pick(this.module.types);
  someTypes = (least, most) => this.random.some(least, most, this.anyType);
  anyLabel = () => this.random.pick(this.labels.filter(({ types }) => types));
  labelsTaking = (wanted) => this.labels.filter(({ types }) => types?.join() === wanted.join());
  callees = () => this.module.functions.filter(({ cost }) => cost * this.repeats < MAX_COST);
  operand = (kind) => OPERANDS[kind]?.(this) ?? this.value(kind);
  /** Lets later code read a local, but not write it. */
  show = (local) => this.readable.push(local, local);

  newLocal(type) {
    return String(this.params.length + this.locals.push(type) - 1);
  }

  use(callee) {
    this.cost += callee.cost * this.repeats;
    return callee;
  }

  nameOf(label) {
    this.pinnedCount++;
    return label === this.labels[0] ? String(this.labels.length - 1) : label.name;
  }

  /** Runs `write` inside a label that takes `types`, or that only `write` may name if null. */
  labelled(types, write) {
    const label = { name: `$L${this.labels.length}`, types };
    this.labels.push(label);
    const code = write(label.name, label);
    this.labels.pop();
    return code;
  }

  repeated(times, write) {
    this.pinnedCount++;
    this.repeats *= times;
    const code = write();
    this.repeats /= times;
    return code;
  }

  variable(type) {
    const fitting = this.readable.filter((local) => local.type === type);
    return fitting.length > 0 ? `local.get ${this.random.pick(fitting).name}` : this.constant(type);
  }

  // The comment lets a copy of the function differ in this constant.
  constant = (type) => `(;${type};) ${TYPES[type].constant(this.random)}`;

  leaf(type) {
    const globals = this.module.globals.filter((global) => global.type === type);
    return this.random.weighted([
      [6, () => this.variable(type)],
      [4, () => this.constant(type)],
      [globals.length > 0 ? 1 : 0, () => `global.get ${this.random.pick(globals).name}`],
    ]);
  }

  /** Chooses among `options`, or repeats earlier code of the same `kind`, for passes to merge. */
  compose(kind, options) {
    const earlier = this.reusable.filter((piece) => piece.kind === kind).slice(-6);
    if (earlier.length > 0 && this.random.chance(10)) return this.random.pick(earlier).code;
    const pinnedBefore = this.pinnedCount;
    this.size--;
    this.depth++;
    const code = this.random.weighted(options);
    this.depth--;
    if (this.pinnedCount === pinnedBefore) this.reusable.push({ kind, code });
    return code;
  }

  isSpent = () => this.size <= 0 || this.depth >= MAX_DEPTH;

  value(type) {
    const { chance, pick } = this.random;
    const { subtypes = [] } = TYPES[type];
    if (subtypes.length > 0 && chance(40)) return this.value(pick(subtypes));
    if (this.isSpent() || chance(25 + 7 * this.depth)) return this.leaf(type);
    const select = type.includes("ref") ? `select (result ${type})` : "select";
    return this.compose(type, [
      [24, () => this.operation(type)],
      [3, () => [this.value(type), this.assign(type, "local.tee") ?? []]],
      [3, () => [this.values([type, type]), this.operand("condition"), select]],
      [5, () => this.call([type])],
      [5, () => structured(this, [type])],
      [1, () => this.branchIf([type])],
    ]);
  }

  values(types) {
    const { chance } = this.random;
    if (types.length > 1 && this.module.has("MultiValue") && !this.isSpent() && chance(20)) {
      return this.compose(types.join(), [
        [3, () => structured(this, types)],
        [2, () => this.call(types)],
        [1, () => this.branchIf(types)],
      ]);
    }
    return types.map((type) => this.operandThenStatement(type));
  }

  operandThenStatement(kind) {
    return [this.operand(kind), this.random.chance(8) ? this.statement() : []];
  }

  operation(type) {
    const operations = this.module.operations.get(type);
    if (!operations) return this.leaf(type);
    const { params, text } = this.random.pick(operations);
    const isPlain = params.every((kind) => kind in TYPES);
    const operands = isPlain
      ? this.values(params)
      : params.map((kind) => this.operandThenStatement(kind));
    return [operands, text(this.random)];
  }

  call(results) {
    const { chance, pick } = this.random;
    const fitting = this.callees().filter((callee) => callee.results.join() === results.join());
    const callees = fitting.length > 0 && chance(70) ? fitting : this.callees();
    if (callees.length === 0) return this.values(results);
    const callee = this.use(pick(callees));
    const call = [this.values(callee.params), `call ${callee.name}`];
    return [call, this.convert(callee.results, results)];
  }

  // The only call that can recurse, so it spends from a supply that all functions share.
  guardedCall() {
    const { name, params, results } = this.random.pick(this.module.declared);
    return this.labelled(null, (label) => [
      `global.get $fuel if ${label} global.get $fuel i32.const 1 i32.sub global.set $fuel`,
      [this.values(params), `call ${name}`, this.convert(results, []), "end"],
    ]);
  }

  /** Leaves `types`, having offered them to a label. */
  branchIf(types) {
    const fitting = this.labelsTaking(types);
    const label = fitting.length > 0 ? this.random.pick(fitting) : this.anyLabel();
    const branch = [this.values(label.types), this.operand("condition")];
    return [branch, `br_if ${this.nameOf(label)}`, this.convert(label.types, types)];
  }

  assign(type, verb) {
    const fitting = this.variables.filter((local) => local.type === type);
    return fitting.length > 0 ? `${verb} ${this.random.pick(fitting).name}` : null;
  }

  consume(type) {
    const globals = this.module.globals.filter(
      (global) => global.isMutable && global.type === type,
    );
    return this.random.weighted([
      [10, () => this.assign(type, "local.set") ?? "drop"],
      [2, () => "drop"],
      [this.module.noisiness, () => TYPES[type].show],
      [globals.length > 0 ? 2 : 0, () => `global.set ${this.random.pick(globals).name}`],
    ]);
  }

  /** Turns the values on the stack into `results`, keeping those that already fit. */
  convert(given, results) {
    let kept = 0;
    while (kept < given.length && given[kept] === results[kept] && this.random.chance(90)) kept++;
    const dropped = given.slice(kept).reverse();
    return [dropped.map((type) => this.consume(type)), this.values(results.slice(kept))];
  }

  statement() {
    if (this.isSpent()) return [];
    const { pick } = this.random;
    const consumed = (types) => [this.values(types), this.convert(types, [])];
    const guardedJump = () => [
      this.operand("condition"),
      this.labelled([], (name) => [`if ${name}`, jump(this), deadCode(this), "end"]),
    ];
    const setPointer = () => [this.operand("address"), `local.set ${pick(this.pointers)}`];
    return this.compose("statement", [
      [14, () => consumed([pick(this.variables).type])],
      [4, () => consumed(this.someTypes(1, 3))],
      [8, () => this.operation(undefined)],
      [9, () => structured(this, [])],
      [4, () => countedLoop(this)],
      [4, () => this.branchIf([])],
      [4, guardedJump],
      [4, () => this.call([])],
      [1, () => this.guardedCall()],
      [2, setPointer],
    ]);
  }

  /** The contents of a block. */
  arm(params, results) {
    const { chance, some } = this.random;
    const statements = () => some(0, 2, () => this.statement());
    if (!this.isSpent() && chance(8)) return [statements(), jump(this), deadCode(this)];
    const [before, after] = [statements(), chance(50) ? statements() : []];
    return [before, this.convert(params, results), after];
  }

  /** What follows the function's name. */
  write() {
    const { chance } = this.random;
    const setUp = this.variables
      .slice(this.params.length)
      .filter(({ type }) => !isDefaultable(type) || chance(40))
      .map(({ name, type }) => [this.constant(type), `local.set ${name}`]);
    const code = this.labelled(this.results, () => {
      const statements = [];
      while (this.size > 4) statements.push(this.statement());
      const shown = this.variables
        .filter(() => chance(10 * this.module.noisiness))
        .map(({ name, type }) => [`local.get ${name}`, TYPES[type].show]);
      return [statements, shown, this.arm([], this.results)];
    });
    const header = `${typeUse(this.params, this.results)} (local ${this.locals.join(" ")})`;
    return [header, setUp, code].flat(Infinity).join("\n");
  }
}
