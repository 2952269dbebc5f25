// What the differential fuzzer tries for one seed: a module, calls on it, and ways to optimize it.

import { nativeWasmOpt } from "../../scripts/toolchain.js";
import { assemble, disassemble } from "../harness/index.js";
import { outputOf } from "../harness/processes.js";
import { choicesFor, interestingNumber } from "./choices.js";
import { generateModule } from "./generator/index.js";

export const LEVELS = ["O1", "O2", "O3", "O3s", "Os", "Oz"];

// One seed in this many takes its module from Binaryen.
const BINARYEN_PERIOD = 4;
const CALLS_PER_EXPORT = 4;
const BINARYEN_FEATURES = [
  ["sign-ext", "nontrapping-float-to-int", "mutable-globals"],
  ["bulk-memory"],
  ["simd"],
  ["multivalue"],
  ["tail-call"],
  ["threads"],
  ["reference-types"],
  ["reference-types", "gc"],
  ["reference-types", "multivalue", "exception-handling"],
];

function binaryenModule({ chance, int, some }) {
  const input = Uint8Array.from(some(200, 6000, () => int(256)));
  const features = BINARYEN_FEATURES.filter(() => chance(50)).flat();
  const args = ["-", "-ttf", "--denan", "--legalize-and-prune-js-interface", "-o", "-"];
  const flags = features.map((feature) => `--enable-${feature}`);
  return new Uint8Array(outputOf(nativeWasmOpt(), [...args, ...flags], { input, encoding: null }));
}

/** Calls on each export whose signature JavaScript can satisfy. */
async function chooseCalls(random, binary) {
  const text = await disassemble(binary);
  const headers = new Map();
  for (const [header, name, index] of text.matchAll(/\(func (?:(\S+) )?\(;(\d+);\).*/g)) {
    headers.set(name ?? index, header);
  }
  const exported = [...text.matchAll(/^ {2}\(export "(.*)" \(func (\S+)\)\)$/gm)]
    .map(([, name, id]) => ({ name, header: headers.get(id) }))
    .filter(({ header }) => !/v128|exn|\(ref (?!null)/.test(header));
  const argument = (type) => (type.includes("ref") ? "null" : interestingNumber(random, type));
  const call = ({ name, header }) => {
    const params = header.split("(result")[0].match(/\(ref .*?\)|\w+ref\b|(?<= )[if]\d\d\b/g) ?? [];
    return { name, args: params.map(argument) };
  };
  return Array.from({ length: CALLS_PER_EXPORT }, () => exported.map(call)).flat();
}

function chooseOptions({ chance, pick, some }, passNames) {
  const anyPass = () => pick(passNames);
  return [
    ...LEVELS.map((level) => ({ level, debugNames: chance(30) })),
    { level: pick(LEVELS), skip: some(1, 8, anyPass) },
    { level: pick(LEVELS), passes: some(1, 3, anyPass) },
    { level: pick(LEVELS), passes: some(4, 14, anyPass) },
  ];
}

export async function caseFor(seed, passNames) {
  const random = choicesFor(seed);
  const theirs = seed % BINARYEN_PERIOD === 0 ? binaryenModule(random) : undefined;
  // Now and then Binaryen writes a module that reads a non-nullable local before it is set.
  const isUsable = theirs !== undefined && WebAssembly.validate(theirs);
  const binary = isUsable ? theirs : await assemble(generateModule(random));
  const calls = await chooseCalls(random, binary);
  return { binary, calls, optionSets: chooseOptions(random, passNames) };
}
