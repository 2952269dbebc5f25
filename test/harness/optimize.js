// The optimizer under test: the built package, or the native tool that WHITTLE_NATIVE names.

import { optimizeNatively } from "./native.js";

const nativeTool = process.env.WHITTLE_NATIVE;

let api;
const loadApi = () => (api ??= import("whittle-wasm"));

/** The public `optimize`, verifying the code after every pass unless told otherwise. */
export async function optimize(binary, options = {}) {
  const checked = { verify: true, ...options };
  if (nativeTool) return optimizeNatively(nativeTool, binary, checked);
  return (await loadApi()).optimize(binary, checked);
}

/** The public `validate`: rejects with the reason if the module is invalid. */
export async function validate(binary) {
  if (nativeTool) optimizeNatively(nativeTool, binary, { level: "O0" });
  else await (await loadApi()).validate(binary);
}
