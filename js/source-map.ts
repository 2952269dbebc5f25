// The core rewrites a source map's `mappings`. The other fields pass through here.

import { encodedMap, FlattenMap, type SectionedSourceMap } from "@jridgewell/trace-mapping";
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

function parse(text: string): unknown {
  // Read as UTF-8, a file in UTF-16 has a zero beside each ASCII character.
  if (/\0\{|\{\0/.test(text)) {
    const message = "The source map is UTF-16, but was read as UTF-8. Decode it as UTF-16.";
    throw new WhittleError("bad-source-map", message);
  }
  try {
    return JSON.parse(text.trimStart());
  } catch (error) {
    throw new WhittleError("bad-source-map", `The source map is not JSON: ${messageOf(error)}`);
  }
}

/** An indexed map is a list of maps, each with the offset at which it starts. */
function flatten(indexed: SectionedSourceMap): unknown {
  try {
    return encodedMap(new FlattenMap(indexed));
  } catch (cause) {
    const message = 'Each section of an indexed source map needs an "offset" and a whole "map"';
    throw new WhittleError("bad-source-map", message, { cause });
  }
}

export function readSourceMap(input: string | object): SourceMap {
  const given = typeof input === "string" ? parse(input) : input;
  const isIndexed = "sections" in Object(given);
  const map = (
    isIndexed ? flatten(given as SectionedSourceMap) : given
  ) as Partial<SourceMap> | null;
  if (typeof map?.mappings !== "string" || !Array.isArray(map.sources)) {
    throw new WhittleError("bad-source-map", 'The source map needs "sources" and "mappings"');
  }
  return map as SourceMap;
}
