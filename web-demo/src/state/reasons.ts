// The report's remarks, gathered by the editor's line that they are about, or else by function.

import { computed } from "@preact/signals";
import type { FunctionReport, Remark } from "whittle-wasm";
import { SOURCE_NAME } from "../model.js";
import { isLibrary, labelOf } from "./inspection.js";
import { analysis } from "./store.js";

export interface Place {
  title: string;
  /** Present for a line of the editor. */
  line?: number;
  isLibrary: boolean;
  remarks: Remark[];
}

function placeOf(fn: FunctionReport, { location }: Remark): Place {
  if (location?.source !== SOURCE_NAME) {
    return { title: labelOf(fn), isLibrary: isLibrary(fn), remarks: [] };
  }
  return { title: `Line ${location.line}`, line: location.line, isLibrary: false, remarks: [] };
}

// As `--explain` chooses.
const matters = ({ inLoop, subject }: Remark) =>
  inLoop || ["retain", "release", "budget"].includes(subject);

const describe = ({ subject, reason, location }: Remark) =>
  [subject, reason, location?.source, location?.line].join();

const rank = ({ line }: Place) => line ?? Number.MAX_SAFE_INTEGER;

/** The editor's lines come first. */
export const places = computed(() => {
  const byTitle = new Map<string, Place>();
  for (const fn of analysis.value?.report.functions ?? []) {
    if (fn.outputIndex === undefined) continue;
    for (const remark of fn.remarks.filter(matters)) {
      const fresh = placeOf(fn, remark);
      const place = byTitle.get(fresh.title) ?? fresh;
      byTitle.set(place.title, place);
      if (!place.remarks.some((other) => describe(other) === describe(remark)))
        place.remarks.push(remark);
    }
  }
  return [...byTitle.values()].sort((a, b) => rank(a) - rank(b));
});
