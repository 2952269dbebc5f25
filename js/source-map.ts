// The core rewrites a source map's `mappings`. The other fields pass through here.

import { messageOf, WhittleError } from "./error.js";

export interface SourceMap {
  sources: string[];
  mappings: string;
}

export function readSourceMap(input: string | object): SourceMap {
  let map: Partial<SourceMap> | null;
  try {
    map = typeof input === "string" ? (JSON.parse(input.trimStart()) as object | null) : input;
  } catch (error) {
    throw new WhittleError("bad-source-map", `The source map is not JSON: ${messageOf(error)}`);
  }
  if (typeof map?.mappings !== "string" || !Array.isArray(map.sources)) {
    throw new WhittleError("bad-source-map", 'The source map needs "sources" and "mappings"');
  }
  return map as SourceMap;
}
