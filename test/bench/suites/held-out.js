// The programs that no heuristic is tuned to, measured like the corpus.

import { heldOutPrograms } from "../../harness/index.js";
import { comparePrograms } from "./programs.js";

export default (settings) => comparePrograms(heldOutPrograms, settings);
