// The worker that arranges code for the eye.

import { expose } from "comlink";
import { diffRows } from "./diff.js";
import { layOutGraph } from "./graph.js";

const api = { diffRows, layOutGraph };
export type LayoutApi = typeof api;
expose(api);
