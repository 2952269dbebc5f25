// The two optimizers behind one signature. Runs in Node and in a page.

const BINARYEN_FEATURES = {
  "mutable-globals": ["MutableGlobals"],
  "sign-ext": ["SignExt"],
  "nontrapping-float-to-int": ["NontrappingFPToInt"],
  "bulk-memory": ["BulkMemory", "BulkMemoryOpt"],
  "reference-types": ["ReferenceTypes", "CallIndirectOverlong"],
  multivalue: ["Multivalue"],
  simd: ["SIMD128"],
};

const OPTIMIZERS = {
  binaryen({ default: binaryen }, input, features) {
    const names = features.flatMap((feature) => BINARYEN_FEATURES[feature]);
    const bits = names.reduce((all, name) => all | binaryen.Features[name], 0);
    const module = binaryen.readBinary(input, bits);
    module.setFeatures(bits);
    module.runPasses(["strip-dwarf"]);
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(2);
    binaryen.setGenerateStackIR(true);
    binaryen.setOptimizeStackIR(true);
    module.optimize();
    const binary = module.emitBinary();
    module.dispose();
    return binary;
  },
  whittle: async ({ optimize }, input) => (await optimize(input, { level: "Oz" })).binary,
};

/** Imports an optimizer and runs it at -Oz. Importing binaryen.js is not timed; Whittle's core is. */
export async function shrink(optimizer, specifier, input, features) {
  const library = await import(specifier);
  const start = performance.now();
  const binary = await OPTIMIZERS[optimizer](library, input, features);
  return { binary, ms: performance.now() - start };
}
