// The hand-tuned programs that no heuristic is tuned to, measured like the others.

import { heldOutTunedPrograms } from "../../harness/index.js";
import { compareTuned } from "./tuned.js";

export default (settings) =>
  compareTuned("Hand-tuned, held out", heldOutTunedPrograms, [], settings);
