import { diffArrays } from "diff";
import { formatCount } from "../format.js";

export interface Row {
  kind: "same" | "added" | "removed" | "gap";
  text: string;
}

const MAX_ROWS = 2500;
const MAX_EDITS = 3000;
const CONTEXT_LINES = 4;

// Indentation is ignored, as one block more or less would otherwise change every line inside it.
const comparator = (a: string, b: string) => a.trim() === b.trim();
const linesOf = (text: string) => (text ? text.trimEnd().split("\n") : []);
const rowsOf = (kind: Row["kind"], lines: string[]) => lines.map((text): Row => ({ kind, text }));
const gap = (count: number, what: string): Row => ({
  kind: "gap",
  text: `${formatCount(count)} ${what} lines`,
});

function fold(rows: Row[]): Row[] {
  const hidden = rows.length - 2 * CONTEXT_LINES;
  if (hidden <= CONTEXT_LINES) return rows;
  return rows.toSpliced(CONTEXT_LINES, hidden, gap(hidden, "unchanged"));
}

function shorten(rows: Row[], limit: number): Row[] {
  return rows.length > limit ? [...rows.slice(0, limit), gap(rows.length - limit, "more")] : rows;
}

/** The rows of a unified diff, few enough to draw at once. Equal texts are listed whole. */
export function diffRows(before: string, after: string): Row[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  if (before === after) return shorten(rowsOf("same", newLines), MAX_ROWS);
  const changes = diffArrays(oldLines, newLines, { comparator, maxEditLength: MAX_EDITS });
  if (!changes) {
    const halves = [rowsOf("removed", oldLines), rowsOf("added", newLines)];
    const note: Row = { kind: "gap", text: "Too different to align: the old code, then the new" };
    return [note, ...halves.flatMap((rows) => shorten(rows, MAX_ROWS / 2))];
  }
  const rows = changes.flatMap(({ added, removed, value }) =>
    added || removed ? rowsOf(added ? "added" : "removed", value) : fold(rowsOf("same", value)),
  );
  return shorten(rows, MAX_ROWS);
}
