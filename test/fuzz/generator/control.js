// Blocks, branches and exceptions. Each construct takes the function under way, and leaves `results`.

import { elementAccess } from "./arrays.js";
import { typeUse } from "./types.js";

const MAX_REPEATS = 5;
const LOOP_BOUNDS = [0, 0, 0, 1, 4, -3, 2 ** 31 - 4, -(2 ** 31) + 2];
const LOOP_TESTS = {
  ne: (a, b) => a !== b,
  lt_s: (a, b) => a < b,
  le_s: (a, b) => a <= b,
  gt_s: (a, b) => a > b,
  ge_s: (a, b) => a >= b,
  lt_u: (a, b) => a >>> 0 < b >>> 0,
  le_u: (a, b) => a >>> 0 <= b >>> 0,
  gt_u: (a, b) => a >>> 0 > b >>> 0,
};

const sameTypes = (first, second) => first.join() === second.join();

function block(body, params, results) {
  return body.labelled(results, (name) => [
    `block ${name} ${typeUse(params, results)}`,
    body.arm(params, results),
    "end",
  ]);
}

function ifElse(body, params, results) {
  const hasElse = !sameTypes(params, results) || body.random.chance(50);
  return [
    body.operand("condition"),
    body.labelled(results, (name) => [
      `if ${name} ${typeUse(params, results)}`,
      body.arm(params, results),
      hasElse ? ["else", body.arm(params, results)] : [],
      "end",
    ]),
  ];
}

// Anything inside may branch back, so the header counts its visits and leaves after a few.
function freeLoop(body, params, results) {
  const visits = body.newLocal("i32");
  return body.labelled(results, (exit) => [
    `block ${exit} ${typeUse(params, results)}`,
    body.repeated(MAX_REPEATS, () =>
      body.labelled(params, (name) => [
        `loop ${name} ${typeUse(params, results)}`,
        `local.get ${visits} i32.const 1 i32.add local.tee ${visits}`,
        `i32.const ${MAX_REPEATS} i32.gt_u if`,
        results.map((type) => body.leaf(type)),
        `br ${exit} end`,
        body.arm(params, params),
        [body.operand("condition"), `br_if ${name}`],
        body.arm(params, results),
        "end",
      ]),
    ),
    "end",
  ]);
}

function endsSoon(start, step, test, bound) {
  const steps = Array.from({ length: MAX_REPEATS + 1 }, (_, i) => (start + (i + 1) * step) | 0);
  return steps.some((counter) => !LOOP_TESTS[test](counter, bound));
}

/** A counter's start, step, test and bound. Some constant ones wrap around. */
function countingPlan(body) {
  const { chance, int, pick } = body.random;
  if (chance(50)) {
    const limit = body.newLocal("i32");
    const setup = [body.value("i32"), `i32.const 3 i32.and i32.const 1 i32.add local.set ${limit}`];
    body.show({ name: limit, type: "i32" });
    const [zero, last] = ["i32.const 0", `local.get ${limit}`];
    return chance(70)
      ? { start: [setup, zero], step: 1, test: pick(["ne", "lt_s", "lt_u", "le_s"]), bound: last }
      : { start: [setup, last], step: -1, test: pick(["ne", "gt_u", "ge_s"]), bound: zero };
  }
  const [start, step] = [pick(LOOP_BOUNDS), pick([1, 1, 1, 2, 4, -1, -3])];
  const bound = (start + (1 + int(MAX_REPEATS)) * step) | 0;
  const wanted = pick(Object.keys(LOOP_TESTS));
  const test = endsSoon(start, step, wanted, bound) ? wanted : "ne";
  return { start: `i32.const ${start}`, step, test, bound: `i32.const ${bound}` };
}

export function countedLoop(body) {
  const counter = body.newLocal("i32");
  const { start, step, test, bound } = countingPlan(body);
  body.show({ name: counter, type: "i32" });
  const goesOn = [`local.get ${counter}`, bound, `i32.${test}`];
  const advance = `local.get ${counter} i32.const ${step} i32.add local.set ${counter}`;
  const testsFirst = body.random.chance(50);
  const overArrays = () => body.random.some(1, 3, () => elementAccess(body, counter));
  const turn = body.random.chance(40) ? overArrays : () => block(body, [], []);
  const loop = (exit) =>
    body.labelled(null, (name) => [
      `loop ${name}`,
      testsFirst ? [goesOn, `i32.eqz br_if ${exit}`] : [],
      body.repeated(MAX_REPEATS, turn),
      advance,
      testsFirst ? `br ${name}` : [goesOn, `br_if ${name}`],
      "end",
    ]);
  const whole = body.labelled([], (exit) => [`block ${exit}`, loop(exit), "end"]);
  return [start, `local.set ${counter}`, whole];
}

function switchOver(body, params, results) {
  const { pick, some } = body.random;
  const cases = (count, names) => {
    if (count === 0) {
      const targets = some(1, 6, () => pick(names));
      return [body.operand("selector"), `br_table ${targets.join(" ")}`];
    }
    const inner = body.labelled(params, (name) => [
      `block ${name} ${typeUse(params, params)}`,
      cases(count - 1, [...names, name]),
      "end",
    ]);
    return [inner, body.arm(params, params)];
  };
  return body.labelled(results, (name) => [
    `block ${name} ${typeUse(params, results)}`,
    cases(2 + body.random.int(3), []),
    body.arm(params, results),
    "end",
  ]);
}

function legacyTry(body, params, results) {
  const { chance, pick } = body.random;
  const closing = chance(20) ? `delegate ${body.nameOf(pick(body.labels))}` : null;
  return body.labelled(results, (name, label) => {
    const tried = [`try ${name} ${typeUse(params, results)}`, body.arm(params, results)];
    if (closing) return [tried, closing];
    label.isCatch = true;
    const handlers = body.module.tags
      .filter(() => chance(50))
      .map((tag) => [`catch ${tag.name}`, body.arm(tag.params, results)]);
    return [tried, handlers, chance(70) ? ["catch_all", body.arm([], results)] : [], "end"];
  });
}

function catchClauses({ tags }) {
  return [
    { text: "catch_all", types: [] },
    { text: "catch_all_ref", types: ["exnref"] },
    ...tags.flatMap(({ name, params }) => [
      { text: `catch ${name}`, types: params },
      { text: `catch_ref ${name}`, types: [...params, "exnref"] },
    ]),
  ];
}

function tryTable(body, params, results) {
  const { pick, some } = body.random;
  const clauses = catchClauses(body.module);
  const own = pick(clauses);
  const toAnyLabel = ({ text, types }) => {
    const fitting = body.labelsTaking(types);
    return fitting.length > 0 ? `(${text} ${body.nameOf(pick(fitting))})` : "";
  };
  return body.labelled(results, (done) => [
    `block ${done} ${typeUse(params, results)}`,
    body.labelled(own.types, (handler) => {
      const catches = [...some(0, 2, () => toAnyLabel(pick(clauses))), `(${own.text} ${handler})`];
      const tried = body.labelled(results, (name) => [
        `try_table ${name} ${typeUse(params, results)} ${catches.join(" ")}`,
        body.arm(params, results),
        "end",
      ]);
      return [`block ${handler} ${typeUse(params, own.types)}`, tried, `br ${done}`, "end"];
    }),
    body.arm(own.types, results),
    "end",
  ]);
}

// Branches on a reference, which arrives narrowed in one arm or the other.
function typeSwitch(body, params, results) {
  const [test, given, branching, falling] = body.random.pick([
    ["br_on_cast ? eqref (ref $node)", "eqref", ["(ref $node)"], ["eqref"]],
    ["br_on_cast_fail ? eqref (ref $leaf)", "eqref", ["eqref"], ["(ref $leaf)"]],
    ["br_on_null ?", "(ref null $node)", [], ["(ref $node)"]],
    ["br_on_non_null ?", "(ref null $node)", ["(ref $node)"], []],
  ]);
  const carried = [...params, ...branching];
  return body.labelled(results, (done) => [
    `block ${done} ${typeUse(params, results)}`,
    body.labelled(carried, (name) => [
      `block ${name} ${typeUse(params, carried)}`,
      [body.value(given), test.replace("?", () => name)],
      body.arm([...params, ...falling], results),
      `br ${done} end`,
    ]),
    body.arm(carried, results),
    "end",
  ]);
}

export function structured(body, results) {
  const { has } = body.module;
  const params = has("MultiValue") && body.random.chance(35) ? body.someTypes(1, 2) : [];
  const make = (construct) => () => [body.values(params), construct(body, params, results)];
  return body.random.weighted([
    [6, make(block)],
    [12, make(ifElse)],
    [3, make(freeLoop)],
    [2, make(switchOver)],
    [has("LegacyExceptions") ? 6 : 0, make(legacyTry)],
    [has("Exceptions") ? 6 : 0, make(tryTable)],
    [has("Gc") ? 3 : 0, make(typeSwitch)],
  ]);
}

function branchTable(body, { types }) {
  const { pick, some } = body.random;
  const targets = some(1, 5, () => body.nameOf(pick(body.labelsTaking(types))));
  return [body.values(types), body.operand("selector"), `br_table ${targets.join(" ")}`];
}

/** Code that does not fall through. It may abandon values on the stack. */
export function jump(body) {
  const { chance, pick, weighted } = body.random;
  const { has, tags } = body.module;
  const label = body.anyLabel();
  const catches = body.labels.filter(({ isCatch }) => isCatch);
  const tailCallees = body.callees().filter(({ results }) => sameTypes(results, body.results));
  const withOperands = (verb, { name, params }) => [body.values(params), `${verb} ${name}`];
  const abandoned = chance(20) ? body.values(body.someTypes(1, 2)) : [];
  const leave = weighted([
    [16, () => [body.values(label.types), `br ${body.nameOf(label)}`]],
    [5, () => branchTable(body, label)],
    [4, () => [body.values(body.results), "return"]],
    [1, () => "unreachable"],
    [1, () => "call $throw unreachable"],
    [tags.length > 0 ? 10 : 0, () => withOperands("throw", pick(tags))],
    [catches.length > 0 ? 8 : 0, () => `rethrow ${body.nameOf(pick(catches))}`],
    [has("Exceptions") ? 2 : 0, () => [body.variable("exnref"), "throw_ref"]],
    [
      has("TailCalls") && tailCallees.length > 0 ? 10 : 0,
      () => withOperands("return_call", body.use(pick(tailCallees))),
    ],
  ]);
  return [abandoned, leave];
}

/** Unreachable code, which pops values that were never pushed. */
export function deadCode(body) {
  const { pick, weighted } = body.random;
  return weighted([
    [4, () => []],
    [2, () => body.statement()],
    [1, () => pick(["drop", "i32.add drop", "select drop", "i64.eqz if end", "f32.neg drop"])],
    [1, () => body.consume(body.anyType())],
  ]);
}
