// A seeded generator of AssemblyScript programs. A program exports case0, case1 and so on, each of
// which takes an i32 and returns a checksum of everything that it computed, or aborts.
//
// What it may write comes from features, each an object with any of:
//   declarations  top-level code
//   types         { Name: { annotation, leaves, digest } }: the simplest expressions of the type,
//                 and an i32 expression that sums up the value `it`
//   expressions   { Name: [template] }
//   statements    [template]
//
// In a template, `$Name` is an expression of that type, `$$Name` a variable or global that can be
// assigned, `$digit` a small number, `$block` some statements in braces, and `$id` a name that is
// new for each use of the template.

import { arrays } from "./features/arrays.js";
import { classes } from "./features/classes.js";
import { closures } from "./features/closures.js";
import { core } from "./features/core.js";
import { host } from "./features/host.js";
import { maps } from "./features/maps.js";
import { strings } from "./features/strings.js";
import { values } from "./features/values.js";

export const FEATURES = [core, classes, arrays, strings, maps, closures, host, values];

const MAX_EXPRESSION_DEPTH = 3;
const MAX_BLOCK_DEPTH = 2;
const CALLS_PER_CASE = 40;

class Writer {
  constructor(seed, features) {
    this.state = seed;
    this.types = Object.assign({}, ...features.map((feature) => feature.types));
    this.statements = features.flatMap((feature) => feature.statements ?? []);
    this.expressions = (type) => features.flatMap((feature) => feature.expressions?.[type] ?? []);
    this.functions = [];
    this.variables = [];
    this.idCount = 0;
    this.blockDepth = 0;
  }

  below(bound) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * bound);
  }

  pick = (items) => items[this.below(items.length)];
  repeat = (count, make) => Array.from({ length: count }, make);
  anyType = () => this.pick(Object.keys(this.types));
  newId = () => `v${this.idCount++}`;
  declaration = ({ name, type }) => `${name}: ${this.types[type].annotation}`;
  digest = (type, name) => `mix(${this.types[type].digest.replaceAll(/\bit\b/g, name)});`;

  variable(type) {
    const locals = this.variables.filter((variable) => variable.type === type);
    return locals.length > 0 && this.below(5) > 0 ? this.pick(locals).name : `global${type}`;
  }

  expand(template, depth) {
    const id = this.newId();
    return template.replaceAll(/\$(\$?)([A-Za-z]+)/g, (_, isVariable, name) => {
      if (isVariable) return this.variable(name);
      if (name === "id") return id;
      if (name === "digit") return String(this.below(6));
      return name === "block" ? this.block() : this.expression(name, depth + 1);
    });
  }

  call({ name, params }, depth) {
    return `${name}(${params.map(({ type }) => this.expression(type, depth + 1)).join(", ")})`;
  }

  expression(type, depth) {
    if (depth >= MAX_EXPRESSION_DEPTH || this.below(4) === 0) {
      return this.below(4) > 0 ? this.variable(type) : this.leaf(type);
    }
    const callees = this.functions.filter((callee) => callee.result === type);
    if (callees.length > 0 && this.below(4) === 0) return this.call(this.pick(callees), depth);
    return this.expand(this.pick([...this.expressions(type), ...this.types[type].leaves]), depth);
  }

  leaf = (type) => this.expand(this.pick(this.types[type].leaves), MAX_EXPRESSION_DEPTH);

  statement() {
    const type = this.anyType();
    const choice = this.below(10);
    if (choice < 2) {
      const value = this.expression(type, 0);
      this.variables.push({ name: this.newId(), type });
      return `let ${this.declaration(this.variables.at(-1))} = ${value};`;
    }
    if (choice < 4) return `${this.variable(type)} = ${this.expression(type, 0)};`;
    if (choice < 5) {
      const exit = `return ${this.expression(this.result, 1)};`;
      return `if ((${this.expression("Int", 1)} & 7) == 0) ${exit}`;
    }
    const isFlat = (template) => !template.includes("$block");
    const mayNest = this.blockDepth <= MAX_BLOCK_DEPTH;
    return this.expand(this.pick(mayNest ? this.statements : this.statements.filter(isFlat)), 0);
  }

  /** Ends by reading most of its variables, so that an object freed too early shows. */
  block(ending = () => "") {
    const outer = this.variables.length;
    const count = this.blockDepth++ === 0 ? 2 + this.below(6) : 1 + this.below(3);
    const lines = this.repeat(count, () => this.statement());
    for (const { name, type } of this.variables.slice(this.blockDepth === 1 ? 0 : outer)) {
      if (this.below(4) > 0) lines.push(this.digest(type, name));
    }
    lines.push(ending());
    this.variables.length = outer;
    this.blockDepth--;
    return `{\n${lines.join("\n")}\n}`;
  }

  /** A function may call itself and the earlier ones; `fuel` ends that. */
  function(index) {
    const params = this.repeat(this.below(4), () => ({ name: this.newId(), type: this.anyType() }));
    const result = (this.result = this.anyType());
    const callee = { name: `function${index}`, params, result };
    this.functions.push(callee);
    this.variables = [...params];
    const body = this.block(() => `return ${this.expression(result, 0)};`);
    this.variables = [];
    return `function ${callee.name}(${params.map(this.declaration).join(", ")}):
      ${this.types[result].annotation} {\nif (--fuel < 0) return global${result};\n${body}\n}`;
  }

  exportedCase(callee, index) {
    this.variables = [{ name: "input", type: "Int" }];
    return `export function case${index}(input: i32): i32 {
      fuel = ${CALLS_PER_CASE};
      let ${this.declaration({ name: "result", type: callee.result })} = ${this.call(callee, 0)};
      ${this.digest(callee.result, "result")}
      ${Object.keys(this.types)
        .map((type) => this.digest(type, `global${type}`))
        .join("\n")}
      return checksum;\n}`;
  }

  global(type) {
    const first = this.expand(this.types[type].leaves[0], MAX_EXPRESSION_DEPTH);
    return `let ${this.declaration({ name: `global${type}`, type })} = ${first};`;
  }
}

/** The first leaf of each type starts its global, so it may use no variable. */
export function generateProgram(seed, { caseCount = 24, features = FEATURES } = {}) {
  const writer = new Writer(seed, features);
  const parts = [
    ...features.map((feature) => feature.declarations ?? ""),
    ...Object.keys(writer.types).map((type) => writer.global(type)),
    ...writer.repeat(caseCount, (_, index) => writer.function(index)),
    ...writer.functions.map((callee, index) => writer.exportedCase(callee, index)),
  ];
  return { source: parts.join("\n"), cases: writer.functions.map((_, index) => `case${index}`) };
}
