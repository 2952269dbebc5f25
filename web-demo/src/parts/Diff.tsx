import { useMemo, useState } from "preact/hooks";
import { formatCount } from "../format.js";
import type { Row } from "../workers/diff.js";
import { layout } from "../workers/index.js";
import { Code } from "./Code.js";
import { Empty } from "./Empty.js";
import { useAnswer } from "./use-answer.js";

const ELEMENTS = { same: "div", added: "ins", removed: "del" } as const;
const CONTEXT_LINES = 4;
// How many lines are drawn at first, and how many more each click opens.
const PAGE_LINES = 1500;

interface Gap {
  /** The first row of its run of unchanged ones. */
  run: number;
  hidden: number;
}

/** Hides the middle of each unchanged run, less what `opened` holds for it. */
function fold(rows: Row[], opened: Map<number, number>): (Row | Gap)[] {
  if (rows.every(({ kind }) => kind === "same")) return rows;
  const pieces: (Row | Gap)[][] = [];
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (rows[start]?.kind === "same" && rows[end]?.kind === "same") end++;
    const head = CONTEXT_LINES + (opened.get(start) ?? 0);
    const hidden = end - start - head - CONTEXT_LINES;
    const run: (Row | Gap)[] = rows.slice(start, end);
    pieces.push(hidden > CONTEXT_LINES ? run.toSpliced(head, hidden, { run: start, hidden }) : run);
  }
  return pieces.flat();
}

function Line({ kind, text }: Row) {
  const Element = ELEMENTS[kind];
  return (
    <Element>
      <Code line={text} />
    </Element>
  );
}

function Lines({ rows }: { rows: Row[] }) {
  const [opened, setOpened] = useState(new Map<number, number>());
  const [limit, setLimit] = useState(PAGE_LINES);
  const items = useMemo(() => fold(rows, opened), [rows, opened]);
  const openMore = (run?: number) => {
    setLimit(limit + PAGE_LINES);
    if (run !== undefined) setOpened(new Map(opened).set(run, (opened.get(run) ?? 0) + PAGE_LINES));
  };
  const opener = (label: string, run?: number) => (
    <button
      class="gap"
      onClick={() => {
        openMore(run);
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="lines">
      {items
        .slice(0, limit)
        .map((item) =>
          "run" in item ? (
            opener(`${formatCount(item.hidden)} unchanged lines`, item.run)
          ) : (
            <Line {...item} />
          ),
        )}
      {items.length > limit && opener(`${formatCount(items.length - limit)} more lines`)}
    </div>
  );
}

export function Diff({ before, after }: { before: string; after: string }) {
  const request = useMemo(
    () => layout.callInstead((api) => api.diffRows(before, after)),
    [before, after],
  );
  const { value: rows, error } = useAnswer(request);
  if (error) return <Empty>{error}</Empty>;
  return (
    <div class="diff" role="region" aria-label="Code" aria-busy={!rows} tabIndex={0}>
      {rows && <Lines rows={rows} />}
    </div>
  );
}
