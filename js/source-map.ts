// The core rewrites a source map's `mappings`. The other fields pass through here.

import { messageOf, WhittleError } from "./error.js";

export interface SourceMap {
  sources: (string | null)[];
  mappings: string;
}

/** asc puts its standard library, and every package, under this folder. */
const LIBRARY_FOLDER = "~lib/";

export const librarySourcesOf = ({ sources }: SourceMap) =>
  sources.flatMap((source, index) =>
    typeof source === "string" && source.startsWith(LIBRARY_FOLDER) ? [index] : [],
  );

/** For JSON.parse. The core knows a location's source only by its index in the map. */
export function sourceNamer({ sources }: SourceMap) {
  return (key: string, value: unknown): unknown => {
    if (key !== "location" && key !== "calledAt") return value;
    const location = value as { source: number };
    const source = sources[location.source];
    return source ? { ...location, source } : undefined;
  };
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
