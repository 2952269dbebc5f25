// Aligns two listings. The shortest diff takes time that grows with the square of the edits, so
// listings that differ much are first cut into pieces at the passages that they share.

import { type ChangeObject, diffArrays } from "diff";

export interface Row {
  kind: "same" | "added" | "removed";
  text: string;
}

/** An index into the old lines, and one into the new. */
type Cut = readonly [number, number];

const MAX_EXACT_EDITS = 1000;
const MAX_PIECE_LINES = 200;
const PASSAGE_LINES = 4;

const linesOf = (text: string) => (text ? text.trimEnd().split("\n") : []);

/** Optimizing renumbers locals, labels and values, so those numbers say nothing about a place. */
const shapeOf = (line: string) => line.replace(/(local\.\w+|br\w*|block|loop|if) .*|\bv\d+/g, "$1");

/** The start of each passage that occurs once. */
function uniquePassages(lines: string[]): Map<string, number | undefined> {
  const shapes = lines.map(shapeOf);
  const starts = new Map<string, number | undefined>();
  for (let start = 0; start + PASSAGE_LINES <= shapes.length; start++) {
    const passage = shapes.slice(start, start + PASSAGE_LINES).join("\n");
    starts.set(passage, starts.has(passage) ? undefined : start);
  }
  return starts;
}

/** The longest sequence of cuts that rises in the new lines as it does in the old. */
function longestRising(cuts: Cut[]): Cut[] {
  interface Chain {
    cut: Cut;
    previous?: Chain;
  }
  // By length: the chain that ends earliest.
  const chains: Chain[] = [];
  for (const cut of cuts) {
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle]?.cut[1] ?? 0) < cut[1]) low = middle + 1;
      else high = middle;
    }
    chains[low] = { cut, previous: chains[low - 1] };
  }
  const rising = [];
  for (let chain: Chain | undefined = chains.at(-1); chain; chain = chain.previous)
    rising.push(chain.cut);
  return rising.reverse();
}

function sharedPassages(oldLines: string[], newLines: string[]): Cut[] {
  const inNew = uniquePassages(newLines);
  const cuts = [...uniquePassages(oldLines)].flatMap(([passage, oldStart]): Cut[] => {
    const newStart = inNew.get(passage);
    return oldStart === undefined || newStart === undefined ? [] : [[oldStart, newStart]];
  });
  return longestRising(cuts);
}

function diffInPieces(oldLines: string[], newLines: string[]): ChangeObject<string[]>[] {
  const ends = [...sharedPassages(oldLines, newLines), [oldLines.length, newLines.length] as const];
  return ends.flatMap((end, index) => {
    const start = ends[index - 1] ?? [0, 0];
    const count = Math.ceil(Math.max(end[0] - start[0], end[1] - start[1]) / MAX_PIECE_LINES);
    const piece = (lines: string[], side: 0 | 1, number: number) => {
      const at = (part: number) =>
        start[side] + Math.round(((end[side] - start[side]) * part) / count);
      return lines.slice(at(number), at(number + 1));
    };
    return Array.from({ length: count }, (_, number) =>
      diffArrays(piece(oldLines, 0, number), piece(newLines, 1, number)),
    ).flat();
  });
}

/** Every row of a unified diff. */
export function diffRows(before: string, after: string): Row[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  // Indentation is ignored, as one block more or less would otherwise change every line inside it.
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  const [oldCode, newCode] = [trimmed(oldLines), trimmed(newLines)];
  const changes =
    diffArrays(oldCode, newCode, { maxEditLength: MAX_EXACT_EDITS }) ??
    diffInPieces(oldCode, newCode);

  let [oldAt, newAt] = [0, 0];
  return changes.flatMap(({ added, removed, count }) => {
    const lines = removed
      ? oldLines.slice(oldAt, oldAt + count)
      : newLines.slice(newAt, newAt + count);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    const change = added ? "added" : "removed";
    return lines.map((text): Row => ({ kind: added || removed ? change : "same", text }));
  });
}
