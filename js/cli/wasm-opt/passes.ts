// Binaryen's passes, as of version 132, by what Whittle does with them.

const names = (list: string) => list.trim().split(/\s+/);

/** These only make a module smaller or faster, so a level of Whittle's stands in for them. */
export const OPTIMIZING_PASSES = names(`
  abstract-type-refining cfp cfp-reftest coalesce-locals coalesce-locals-learning code-folding
  code-pushing const-hoisting constraint-analysis dae dae-optimizing dae2 dce dfo directize
  discard-global-effects duplicate-function-elimination duplicate-import-elimination
  generate-global-effects global-refining gsi gsi-desc-cast gto gufa gufa-cast-all gufa-optimizing
  heap-store-optimization heap2local inline-main inlining inlining-optimizing licm local-cse
  local-subtyping memory-packing merge-blocks merge-locals merge-similar-functions monomorphize
  monomorphize-always once-reduction optimize-added-constants optimize-added-constants-propagate
  optimize-casts optimize-for-js optimize-instructions outlining pick-load-signs precompute
  precompute-propagate remove-unused-brs remove-unused-module-elements remove-unused-names
  remove-unused-types reorder-functions reorder-globals reorder-locals reorder-types rereloop rse
  signature-pruning signature-refining simplify-globals simplify-globals-optimizing simplify-locals
  simplify-locals-nonesting simplify-locals-nostructure simplify-locals-notee
  simplify-locals-notee-nostructure ssa ssa-nomerge tuple-optimization type-merging type-refining
  type-refining-gufa type-ssa unsubtyping untee vacuum
`);

/** These change what a module means, promise something of its form, or print something. */
export const JOBS = names(`
  alignment-lowering asyncify avoid-reinterprets dealign denan dwarfdump emit-exnref
  emit-target-features enclose-world experimental-new-eh extract-function extract-function-index
  fpcast-emu func-metrics generate-dyncalls generate-i64-dyncalls i64-to-i32-lowering
  instrument-branch-hints instrument-locals instrument-memory intrinsic-lowering jspi
  legalize-and-prune-js-interface legalize-js-interface limit-segments
  llvm-memory-copy-fill-lowering llvm-nontrapping-fptoint-lowering log-execution
  make-shared-objects mark-js-called memory64-lowering merge-j2cl-itables metrics minify-imports
  minify-imports-and-exports minify-imports-and-exports-and-modules minimize-rec-groups
  mod-asyncify-always-and-only-unwind mod-asyncify-never-unwind multi-memory-lowering
  multi-memory-lowering-with-bounds-checks name-types nm optimize-j2cl poppify post-emscripten print
  print-boundary print-call-graph print-features print-full print-function-map print-minified
  print-stack-ir propagate-debug-locs propagate-globals-globally remove-exports remove-imports
  remove-memory remove-memory-init remove-non-js-ops remove-relaxed-simd
  remove-unused-nonfunction-module-elements reorder-functions-by-name roundtrip safe-heap
  separate-data-segments set-globals signext-lowering souperify souperify-single-use spill-pointers
  stack-check string-gathering string-lifting string-lowering string-lowering-magic-imports
  string-lowering-magic-imports-assert strip-eh strip-toolchain-annotations stub-unsupported-js
  symbolmap table64-lowering trace-calls translate-to-exnref translate-to-new-eh trap-mode-clamp
  trap-mode-js type-finalizing type-unfinalizing
`);

/** What these lower must not come back in a later run of wasm-opt. */
export const LOWERED_FEATURES: Partial<Record<string, string>> = {
  "--signext-lowering": "sign-ext",
  "--llvm-nontrapping-fptoint-lowering": "nontrapping-float-to-int",
  "--llvm-memory-copy-fill-lowering": "bulk-memory",
  "--memory64-lowering": "memory64",
  "--multi-memory-lowering": "multimemory",
};
