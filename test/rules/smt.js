// States a rule in SMT-LIB, as a search for an input on which it is wrong.
//
// Every value is a bit vector. Arithmetic that gives a NaN gives the canonical one, which the
// specification always allows, so a rule that returns an operand in its place is rejected.

import { namesIn, termsIn, widthOf } from "./table.js";

const PRELUDE = `(declare-fun memory ((_ BitVec 32)) (_ BitVec 64))
  (declare-fun is-out-of-bounds ((_ BitVec 32) (_ BitVec 8)) Bool)`;

const number = (value, bits) => `(_ bv${BigInt.asUintN(bits, BigInt(value))} ${bits})`;
const flag = (test) => `(ite ${test} ${number(1, 32)} ${number(0, 32)})`;
const lowBits = (value, bits) => `((_ extract ${bits - 1} 0) ${value})`;
const isSet = (value, bit) => `(= ((_ extract ${bit} ${bit}) ${value}) #b1)`;
const range = (count) => [...Array(count).keys()];

const toFloat = (bits) => (bits === 32 ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)");
const asFloat = (value, bits) => `(${toFloat(bits)} ${value})`;
const canonicalNaN = (bits) => (bits === 32 ? "#x7fc00000" : "#x7ff8000000000000");
const fromFloat = (value, bits) =>
  `(ite (fp.isNaN ${value}) ${canonicalNaN(bits)} (fp.to_ieee_bv ${value}))`;

function resize(value, from, to) {
  if (to.bits <= from.bits) return lowBits(value, to.bits);
  const extend = from.kind === "s" ? "sign_extend" : "zero_extend";
  return `((_ ${extend} ${to.bits - from.bits}) ${lowBits(value, from.bits)})`;
}

function divide({ operation, from: { kind, bits } }, a, b, traps) {
  const name = operation.toLowerCase();
  traps.push(`(= ${b} ${number(0, bits)})`);
  if (kind !== "s") return `(bvu${name} ${a} ${b})`;
  if (operation === "Div") {
    traps.push(
      `(and (= ${a} ${number(1n << BigInt(bits - 1), bits)}) (= ${b} ${number(-1, bits)}))`,
    );
  }
  // By magnitudes, so that the solver meets the same unsigned divider on both sides of a rule.
  const negateIf = (sign, value) => `(ite ${isSet(sign, bits - 1)} (bvneg ${value}) ${value})`;
  const magnitude = `(bvu${name} ${negateIf(a, a)} ${negateIf(b, b)})`;
  const signed = negateIf(operation === "Div" ? `(bvxor ${a} ${b})` : a, magnitude);
  return `(ite ${isSet(`(bvor ${a} ${b})`, bits - 1)} ${signed} (bvu${name} ${a} ${b}))`;
}

function encodeInteger(opcode, [a, b], { traps, shiftsMultiply }) {
  const { operation, from, to } = opcode;
  const constant = (value) => number(value, from.bits);
  const count = `(bvand ${b} ${constant(from.bits - 1)})`;
  const rest = `(bvsub ${constant(from.bits)} ${count})`;
  const name = operation.toLowerCase();
  // prettier-ignore
  switch (operation) {
    case "Eqz": return flag(`(= ${a} ${constant(0)})`);
    case "Eq": return flag(`(= ${a} ${b})`);
    case "Ne": return flag(`(distinct ${a} ${b})`);
    case "Lt": case "Gt": case "Le": case "Ge": return flag(`(bv${from.kind}${name} ${a} ${b})`);
    case "Add": case "Sub": case "Mul": case "And": case "Or": case "Xor":
      return `(bv${name} ${a} ${b})`;
    case "Div": case "Rem": return divide(opcode, a, b, traps);
    case "Shl":
      return shiftsMultiply ? `(bvmul ${a} (bvshl ${constant(1)} ${count}))` : `(bvshl ${a} ${count})`;
    case "Shr": return `(${from.kind === "s" ? "bvashr" : "bvlshr"} ${a} ${count})`;
    case "Rotl": return `(bvor (bvshl ${a} ${count}) (bvlshr ${a} ${rest}))`;
    case "Rotr": return `(bvor (bvlshr ${a} ${count}) (bvshl ${a} ${rest}))`;
    case "Ctz":
      return range(from.bits).reduceRight(
        (higher, bit) => `(ite ${isSet(a, bit)} ${constant(bit)} ${higher})`, constant(from.bits));
    case "Popcnt": {
      const ones = range(from.bits).map((bit) => `(ite ${isSet(a, bit)} #x01 #x00)`);
      return resize(`(bvadd ${ones.join(" ")})`, { bits: 8 }, to);
    }
    case "Convert": {
      if (to.kind !== "f") return resize(a, from, to);
      const convert = toFloat(to.bits).replace("to_fp", from.kind === "s" ? "to_fp" : "to_fp_unsigned");
      return fromFloat(`(${convert} RNE ${a})`, to.bits);
    }
  }
}

function truncate({ from, to, effects }, value, traps) {
  const isSigned = to.kind === "s";
  const limit = 1n << BigInt(to.bits - Number(isSigned));
  const lowest = isSigned ? -limit : 0n;
  const asBound = (integer) => `(${toFloat(from.bits)} RNE ${number(integer, 66)})`;
  const whole = `(fp.roundToIntegral RTZ ${value})`;
  const fits = `(and (fp.geq ${whole} ${asBound(lowest)}) (fp.lt ${whole} ${asBound(limit)}))`;
  if (effects === "kTraps") traps.push(`(not ${fits})`);
  const nearest = `(ite (fp.isNegative ${value}) ${number(lowest, to.bits)} ${number(limit - 1n, to.bits)})`;
  const exact = `((_ fp.to_${to.kind}bv ${to.bits}) RTZ ${value})`;
  return `(ite ${fits} ${exact} (ite (fp.isNaN ${value}) ${number(0, to.bits)} ${nearest}))`;
}

function encodeFloat(opcode, [a, b], { traps }) {
  const { operation, from, to } = opcode;
  const sign = number(1n << BigInt(from.bits - 1), from.bits);
  const both = `${asFloat(a, from.bits)} ${asFloat(b, from.bits)}`;
  const comparison = { Eq: "eq", Lt: "lt", Gt: "gt", Le: "leq", Ge: "geq" }[operation];
  if (comparison) return flag(`(fp.${comparison} ${both})`);
  // prettier-ignore
  switch (operation) {
    case "Ne": return flag(`(not (fp.eq ${both}))`);
    case "Neg": return `(bvxor ${a} ${sign})`;
    case "Abs": return `(bvand ${a} (bvnot ${sign}))`;
    case "Copysign": return `(bvor (bvand ${a} (bvnot ${sign})) (bvand ${b} ${sign}))`;
    case "Add": case "Sub": case "Mul": case "Div":
      return fromFloat(`(fp.${operation.toLowerCase()} RNE ${both})`, from.bits);
    case "Convert":
      return to.kind === "f" ? undefined : truncate(opcode, asFloat(a, from.bits), traps);
  }
}

/** Adds the conditions under which the term traps to `context.traps`. */
function encode(term, context) {
  const { opcode, literal, type } = term;
  if (literal !== undefined) return number(literal, widthOf(type));
  if (!opcode) return term.variable ?? term.constant ?? `bits-of-${term.bitsOf}`;
  const operands = term.operands.map((operand) => encode(operand, context));
  const [a, b, c] = operands;
  if (opcode.bytes) context.traps.push(`(is-out-of-bounds ${a} ${number(opcode.bytes, 8)})`);
  // prettier-ignore
  switch (opcode.operation) {
    case "Select": return `(ite (= ${c} ${number(0, 32)}) ${b} ${a})`;
    case "Reinterpret": return a;
    case "Load": return resize(`(memory ${a})`, opcode.from, opcode.to);
    // What a store does is its address and its bytes.
    case "Store": return `(concat ${a} ${lowBits(b, opcode.to.bits)})`;
  }
  const encoded = (opcode.from.kind === "f" ? encodeFloat : encodeInteger)(
    opcode,
    operands,
    context,
  );
  if (!encoded) throw new Error(`The prover does not know ${opcode.name}`);
  return encoded;
}

const movesBits = ({ opcode, operands }) =>
  /^(Sh|Rot)/.test(opcode?.operation) && (operands[0].variable || movesBits(operands[0]));

// One bit of a chain of shifts. Following its index is far quicker than comparing two shifters.
function encodeBit(term, index, context) {
  const bits = widthOf(term.type);
  if (term.variable) return `(bit-of-${term.variable} ${index})`;
  const lastBit = number(bits - 1, bits);
  const count = `(bvand ${encode(term.operands[1], context)} ${lastBit})`;
  const { operation, from } = term.opcode;
  const source = `(${operation.endsWith("l") ? "bvsub" : "bvadd"} ${index} ${count})`;
  const bitAt = (at) => encodeBit(term.operands[0], at, context);
  if (operation.startsWith("Rot")) return bitAt(`(bvand ${source} ${lastBit})`);
  const fill = from.kind === "s" ? bitAt(lastBit) : "false";
  return `(ite (bvule ${source} ${lastBit}) ${bitAt(source)} ${fill})`;
}

function outcomeOf(term, { shiftsMultiply, followsOneBit }) {
  const context = { traps: [], shiftsMultiply };
  const bits = followsOneBit && widthOf(term.type);
  const value = followsOneBit
    ? encodeBit(term, `(bvand index ${number(bits - 1, bits)})`, context)
    : encode(term, context);
  return { value, traps: `(or false ${context.traps.join(" ")})` };
}

function declarationsFor(pattern) {
  const sort = (type) => `(_ BitVec ${widthOf(type)})`;
  const constants = [...namesIn(pattern, "constant"), ["index", pattern.type ?? "i32"]];
  return [
    PRELUDE,
    ...constants.map(([name, type]) => `(declare-const ${name} ${sort(type)})`),
    ...[...namesIn(pattern, "variable")].map(
      ([name, type]) => `(declare-const ${name} ${sort(type)})
        (declare-const bits-of-${name} ${sort(type)})
        (declare-fun bit-of-${name} (${sort(type)}) Bool)
        (assert (= (bvand ${name} bits-of-${name}) ${name}))`,
    ),
  ].join("\n");
}

/** Scripts that are all unsatisfiable if the rule is right. */
export function searchesFor({ pattern, replacement, conditions }) {
  const style = {
    // The solver knows that products regroup, but not that a shift is one.
    shiftsMultiply: termsIn(replacement).some(({ opcode }) => opcode?.operation === "Mul"),
    followsOneBit: movesBits(pattern) && movesBits(replacement),
  };
  const [before, after] = [outcomeOf(pattern, style), outcomeOf(replacement, style)];
  const declarations = declarationsFor(pattern);
  const holds = conditions
    .map((condition) => outcomeOf(condition, {}))
    .map(({ value, traps }) => `(assert (not (or ${traps} (= ${value} ${number(0, 32)}))))`)
    .join("\n");
  const differs = `(assert (or (xor ${before.traps} ${after.traps})
    (and (not ${before.traps}) (distinct ${before.value} ${after.value}))))`;

  const counted = conditions.flatMap(termsIn).find(({ opcode }) => opcode?.operation === "Popcnt");
  if (!counted) return [declarations + holds + differs];
  // Dividing is quick only by a known constant. So each power of two is a case, and one more search
  // shows that the conditions allow no other.
  const bits = widthOf(counted.type);
  const { constant } = counted.operands[0];
  const cases = range(bits).map((bit) => `(= ${constant} ${number(1n << BigInt(bit), bits)})`);
  return [
    ...cases.map((assumption) => `${declarations} (assert ${assumption}) ${differs}`),
    `${declarations} ${holds} (assert (not (or ${cases.join(" ")})))`,
  ];
}
