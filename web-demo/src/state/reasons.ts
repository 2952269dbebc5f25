// The report's remarks, gathered by the line that they are about.

import { computed } from "@preact/signals";
import type { FunctionReport, Remark } from "whittle-wasm";
import { SOURCE_NAME } from "../model.js";
import { labelOf } from "./inspection.js";
import { analysis } from "./store.js";

export interface Place {
  title: string;
  /** Present for a line of the editor. */
  line?: number;
  remarks: Remark[];
}

function placeOf(fn: FunctionReport, { location }: Remark): Place {
  if (!location) return { title: labelOf(fn), remarks: [] };
  const { source, line } = location;
  if (source === SOURCE_NAME) return { title: `Line ${line}`, line, remarks: [] };
  return { title: `${labelOf(fn)} · ${source}:${line}`, remarks: [] };
}

// As `--explain` chooses.
const matters = ({ inLoop, subject }: Remark) =>
  inLoop || ["retain", "release", "budget"].includes(subject);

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
      const isSame = ({ subject, reason }: Remark) =>
        subject === remark.subject && reason === remark.reason;
      if (!place.remarks.some(isSame)) place.remarks.push(remark);
    }
  }
  return [...byTitle.values()].sort((a, b) => rank(a) - rank(b));
});
