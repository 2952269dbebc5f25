import v8 from "node:v8";
import { execute } from "../harness/execute.js";

/** `execute` for modules with both forms of exceptions, which V8 takes only under a flag. */
export function executeMixed(binaries, calls) {
  v8.setFlagsFromString("--wasm-allow-mixed-eh-for-testing");
  return execute(binaries, calls);
}
