import { useMemo } from "preact/hooks";
import type { Row } from "../workers/diff.js";
import { layout } from "../workers/index.js";
import { Code } from "./Code.js";
import { Empty } from "./Empty.js";
import { useAnswer } from "./use-answer.js";

const ELEMENTS = { same: "div", added: "ins", removed: "del" } as const;

function Line({ kind, text }: Row) {
  if (kind === "gap") return <div class="gap">{text}</div>;
  const Element = ELEMENTS[kind];
  return (
    <Element>
      <Code line={text} />
    </Element>
  );
}

export function Diff({ before, after }: { before: string; after: string }) {
  const request = useMemo(() => layout.call((api) => api.diffRows(before, after)), [before, after]);
  const { value: rows, error, isPending } = useAnswer(request);
  const lines = useMemo(() => rows?.map((row) => <Line {...row} />), [rows]);
  if (error) return <Empty>{error}</Empty>;
  return (
    <div class="diff" role="region" aria-label="Code" aria-busy={isPending} tabIndex={0}>
      <div class="lines">{lines}</div>
    </div>
  );
}
