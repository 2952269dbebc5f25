// An asc transform that ends the build before Binaryen optimizes, with the module in its error.

module.exports = class {
  afterCompile(module) {
    // At level 0, `optimize` only sets Binaryen's switch for names.
    if (globalThis.binaryen) globalThis.binaryen.setDebugInfo(true);
    else if (module.setDebugInfo) module.setDebugInfo(true);
    else module.optimize(0, 0, true);
    const url = this.program?.options.sourceMap ? "main.wasm.map" : null;
    const { binary, output, sourceMap } = module.emitBinary?.(url) ?? module.toBinary(url);
    const captured = { binary: binary ?? output, sourceMap: sourceMap || undefined };
    throw Object.assign(new Error("Captured"), { captured });
  }
};
