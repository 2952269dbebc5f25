// Generates a module as text. Every run of it ends, and depends on nothing that the specification
// leaves open. Each module draws its own features, so that plain ones are covered too.

import { Body } from "./body.js";
import { operationsByResult } from "./operations.js";
import { isDefaultable, NUMBER_TYPES, TYPES, typeUse } from "./types.js";

const FEATURE_PERCENTS = {
  SignExtension: 60,
  SaturatingConversions: 60,
  MultiValue: 60,
  BulkMemory: 40,
  ReferenceTypes: 20,
  Simd: 20,
  Threads: 10,
  TailCalls: 25,
  LegacyExceptions: 25,
  Exceptions: 25,
  Gc: 25,
  MultiMemory: 15,
};

const canonicalNumber = (type) => `
  (func $canonical.${type} (param ${type}) (result ${type})
    (select (local.get 0) (${type}.const 1) (${type}.eq (local.get 0) (local.get 0))))`;

const canonicalVector = (shape) => `
  (func $canonical.${shape} (param v128) (result v128)
    (v128.and (local.get 0) (${shape}.eq (local.get 0) (local.get 0))))`;

const IMPORTS = `
  ${NUMBER_TYPES.map((type) => `(import "host" "${type}" (func $log.${type} (param ${type}) (result i32)))`).join("\n")}
  (import "host" "throw" (func $throw))
  (import "host" "seven" (global $seven i32))`;

const FIELDS_BY_FEATURE = {
  Mvp: `
    (type $unary (func (param i32) (result i32)))
    (table 2 6 funcref)
    (elem (i32.const 0) $increment $count)
    (global $fuel (mut i32) (i32.const 6))
    (global $counter (mut i32) (i32.const 0))
    (data (i32.const 2) "\\01\\80\\ff\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\07\\09")
    (data (i32.const 18) "\\00\\2a")
    (func $increment (type $unary) (i32.add (local.get 0) (i32.const 1)))
    (func $count (type $unary)
      (global.get $counter) (global.set $counter (i32.add (global.get $counter) (local.get 0))))
    ${canonicalNumber("f32")} ${canonicalNumber("f64")}`,
  BulkMemory: `(data $passive "\\11\\22\\33")`,
  MultiMemory: `(memory $wide (export "wide") i64 1)`,
  Simd: `
    ${canonicalVector("f32x4")} ${canonicalVector("f64x2")}
    (func $show.v128 (param v128)
      (drop (call $log.i64 (i64x2.extract_lane 0 (local.get 0))))
      (drop (call $log.i64 (i64x2.extract_lane 1 (local.get 0)))))`,
  Gc: `
    (type $bytes (array (mut i8)))
    (rec
      (type $node (sub (struct (field (mut i32) (mut (ref null $node)) i64 (mut i8)))))
      (type $leaf (sub $node (struct (field (mut i32) (mut (ref null $node)) i64 (mut i8) f64)))))
    (func $applyToSeven (param (ref $unary)) (result i32)
      (call_ref $unary (i32.const 7) (local.get 0)))`,
};

function chooseFeatures({ chance }) {
  const chosen = Object.keys(FEATURE_PERCENTS).filter((name) => chance(FEATURE_PERCENTS[name]));
  const features = new Set(["Mvp", ...chosen]);
  // A handler's label may take a payload and the exception.
  if (features.has("Exceptions")) features.add("MultiValue");
  return features;
}

function planModule(random) {
  const { chance, pick, some } = random;
  const features = chooseFeatures(random);
  const has = (feature) => features.has(feature);
  const hasFloats = has("Gc") || has("Simd") || chance(50);
  const types = Object.entries(TYPES)
    .filter(([type, { feature }]) => has(feature) && (hasFloats || !/^f\d/.test(type)))
    .flatMap(([type, { weight }]) => Array(weight).fill(type));
  const numbers = types.filter((type) => NUMBER_TYPES.includes(type));
  const mostResults = has("MultiValue") ? 3 : 1;
  const declare = (name, pool) => ({
    name,
    params: some(0, 4, () => pick(pool)),
    results: some(0, mostResults, () => pick(pool)),
  });
  const tags = some(1, 2, (_, index) => ({
    name: `$tag${index}`,
    params: some(0, 2, () => pick(types)),
  }));
  const globals = some(0, 4, (_, index) => ({
    name: `$g${index}`,
    type: pick(types.filter(isDefaultable)),
    isMutable: chance(80),
  }));
  return {
    random,
    features,
    has,
    types,
    operations: operationsByResult(features, types),
    tags: has("Exceptions") || has("LegacyExceptions") ? tags : [],
    globals: [...globals, { name: "$seven", type: "i32" }],
    declared: [
      ...some(0, 4, (_, index) => declare(`$inner${index}`, types)),
      ...some(1, 3, (_, index) => ({ ...declare(`$outer${index}`, numbers), isExported: true })),
    ],
    // Those written so far, which is all that a plain call may name.
    functions: [],
  };
}

function writeGlobal(random, { name, type, isMutable }) {
  const exported = NUMBER_TYPES.includes(type) && random.chance(40) ? `(export "${name}")` : "";
  const globalType = isMutable ? `(mut ${type})` : type;
  return `(global ${name} ${exported} ${globalType} ${TYPES[type].constant(random)})`;
}

/** Some functions get a twin, which is equal or differs in a few constants. */
function writeFunction(module, declaration) {
  const { random } = module;
  const { name, isExported } = declaration;
  module.noisiness = random.pick(isExported ? [2, 5, 8] : [0, 0, 2, 5]);
  const body = new Body(module, declaration, random.pick(isExported ? [12, 30, 70] : [3, 8, 30]));
  const text = body.write();
  const twin = text.replace(/\(;(i32|i64);\) .*/g, (constant, type) =>
    random.chance(15) ? TYPES[type].constant(random) : constant,
  );
  const versions = [[name, text], ...(random.chance(20) ? [[`${name}Twin`, twin]] : [])];
  return versions.map(([id, code]) => {
    module.functions.push({ ...declaration, name: id, cost: body.cost });
    return `(func ${id} ${isExported ? `(export "${id.slice(1)}")` : ""} ${code})`;
  });
}

export function generateModule(random) {
  const module = planModule(random);
  const sharing = module.has("Threads") && random.chance(50) ? "shared" : "";
  const functions = module.declared.flatMap((declaration) => writeFunction(module, declaration));
  const starter = module.functions.find(
    ({ params, results }) => params.length + results.length === 0,
  );
  return [
    IMPORTS,
    `(memory ${random.chance(85) ? `(export "memory")` : ""} 1 3 ${sharing})`,
    random.chance(20) ? `(export "table" (table 0))` : "",
    ...[...module.features].map((feature) => FIELDS_BY_FEATURE[feature] ?? ""),
    ...module.tags.map(({ name, params }) => `(tag ${name} ${typeUse(params, [])})`),
    ...module.globals.slice(0, -1).map((global) => writeGlobal(random, global)),
    ...functions,
    starter && random.chance(20) ? `(start ${starter.name})` : "",
  ].join("\n");
}
