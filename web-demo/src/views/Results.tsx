import { useState } from "preact/hooks";
import { Empty } from "../parts/Empty.js";
import { Icon } from "../parts/Icon.js";
import { rebuild } from "../state/build.js";
import { chosen } from "../state/inspection.js";
import { activity, analysis, type Build, build, draft, openedFile } from "../state/store.js";
import { Compare } from "./Compare.js";
import { Functions } from "./Functions.js";
import { Graph } from "./Graph.js";
import { Passes } from "./Passes.js";
import { Reasons } from "./Reasons.js";

const TABS = ["Compare", "Functions", "Passes", "Graph", "Reasons"] as const;
type Tab = (typeof TABS)[number];

const KEY_MOVES: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

function Waiting() {
  if (activity.value) return <Empty>{activity.value.label}…</Empty>;
  return (
    <Empty>
      <h3>See what Whittle does to your code</h3>
      <p>
        Compare it with asc’s own optimizer, and follow a function through every pass. Or drop a
        .wasm or .wat file anywhere on this page.
      </p>
      <button class="primary" onClick={() => void rebuild()}>
        <Icon name="play" /> Try it
      </button>
    </Empty>
  );
}

function View({ tab }: { tab: Tab }) {
  if (!build.value) return <Waiting />;
  if (tab === "Compare") return <Compare build={build.value} />;
  if (!analysis.value) return <Waiting />;
  if (!chosen.value) return <Empty>This module defines no function.</Empty>;
  if (tab === "Functions") return <Functions fn={chosen.value} />;
  if (tab === "Passes") return <Passes />;
  return tab === "Graph" ? <Graph /> : <Reasons />;
}

function isStale({ file, draft: built }: Build): boolean {
  const { source, level, skip } = draft.value;
  const isOtherInput = file !== openedFile.value || (!file && built.source !== source);
  return isOtherInput || built.level !== level || built.skip.join() !== skip.join();
}

function StaleMark() {
  if (activity.value || !build.value || !isStale(build.value)) return null;
  return <span class="tag stale">Out of date</span>;
}

export function Results() {
  const [tab, setTab] = useState<Tab>("Compare");
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const move = KEY_MOVES[key];
    const next = move && TABS.at((TABS.indexOf(tab) + move) % TABS.length);
    if (!next) return;
    setTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <section class="pane results" aria-label="Results">
      <div class="bar">
        <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
          {TABS.map((name) => (
            <button
              id={`tab-${name}`}
              role="tab"
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => {
                setTab(name);
              }}
            >
              {name}
            </button>
          ))}
        </div>
        <StaleMark />
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
        <View tab={tab} />
      </div>
    </section>
  );
}
