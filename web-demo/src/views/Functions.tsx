import { useState } from "preact/hooks";
import type { FunctionReport } from "whittle-wasm";
import { formatCount } from "../format.js";
import { Diff } from "../parts/Diff.js";
import { Empty } from "../parts/Empty.js";
import { Failure } from "../parts/Failure.js";
import { Segments } from "../parts/Segments.js";
import { useAnswer } from "../parts/use-answer.js";
import {
  beforeAndAfter,
  chosen,
  chosenKey,
  functions,
  keyOf,
  labelOf,
  sizeOf,
} from "../state/inspection.js";

const MAX_LISTED = 200;
const MODES = ["Diff", "Before", "After"] as const;
type Mode = (typeof MODES)[number];

function describeSizes({ inputIndex, outputIndex, bytesBefore, bytesAfter }: FunctionReport) {
  const before = inputIndex === undefined ? "new" : formatCount(bytesBefore);
  return `${before} → ${outputIndex === undefined ? "gone" : formatCount(bytesAfter)}`;
}

function Entry({ fn, largest }: { fn: FunctionReport; largest: number }) {
  const width = (bytes: number) => ({ width: `${(100 * bytes) / largest}%` });
  return (
    <li>
      <button
        class="function"
        title={labelOf(fn)}
        aria-current={fn === chosen.value}
        onClick={() => (chosenKey.value = keyOf(fn))}
      >
        <span class="name mono">
          <bdi>{labelOf(fn)}</bdi>
        </span>
        <span class="sizes" aria-hidden="true">
          <i style={width(fn.bytesBefore)} />
          <i style={width(fn.bytesAfter)} />
        </span>
        <span class="count">{describeSizes(fn)}</span>
      </button>
    </li>
  );
}

function List() {
  const [filter, setFilter] = useState("");
  const wanted = filter.toLowerCase();
  const matches = functions.value.filter((fn) => labelOf(fn).toLowerCase().includes(wanted));
  const largest = matches[0] ? sizeOf(matches[0]) : 1;
  const unlisted = matches.length - MAX_LISTED;
  return (
    <div class="sidebar">
      <div class="bar">
        <input
          type="search"
          aria-label="Filter functions"
          placeholder={`Filter ${formatCount(functions.value.length)} functions`}
          value={filter}
          onInput={(event) => {
            setFilter(event.currentTarget.value);
          }}
        />
      </div>
      <ul aria-label="Functions by size in bytes">
        {matches.slice(0, MAX_LISTED).map((fn) => (
          <Entry key={keyOf(fn)} fn={fn} largest={largest} />
        ))}
        {unlisted > 0 && <li class="footnote">and {formatCount(unlisted)} smaller ones</li>}
      </ul>
    </div>
  );
}

function Listing({ mode }: { mode: Mode }) {
  const { value, error } = useAnswer(beforeAndAfter.value);
  if (error) return <Failure message={error} />;
  if (!value) return <Empty>Printing…</Empty>;
  const [before, after] = value;
  if (mode === "Diff") return <Diff before={before} after={after} />;
  const text = mode === "Before" ? before : after;
  return text ? (
    <Diff before={text} after={text} />
  ) : (
    <Empty>That module has no such function.</Empty>
  );
}

export function Functions({ fn }: { fn: FunctionReport }) {
  const [mode, setMode] = useState<Mode>("Diff");
  return (
    <div class="split">
      <List />
      <div class="detail">
        <div class="bar">
          <h3 class="mono grow">{labelOf(fn)}</h3>
          <Segments label="Show" options={MODES} value={mode} onChange={setMode} />
        </div>
        <Listing mode={mode} />
      </div>
    </div>
  );
}
