// What tests share. Plain Node scripts can import it too.

export { compileAssemblyScript, runAsc, ascPath, RELEASES } from "./asc.js";
export {
  hazards,
  heldOutPrograms,
  heldOutTunedPrograms,
  patternPrograms,
  programs,
  realModules,
  runWorkload,
  tunedPrograms,
} from "./corpus.js";
export { execute, runOnModernNode } from "./execute.js";
export { optimize, validate } from "./optimize.js";
export { assemble, disassemble } from "./wat.js";
