import { useState } from "preact/hooks";
import { Empty } from "../parts/Empty.js";
import { Icon } from "../parts/Icon.js";
import { rebuild } from "../state/build.js";
import { chosen } from "../state/inspection.js";
import { activity, analysis, build, isCurrent, openedFile } from "../state/store.js";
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
  if (build.value ?? openedFile.value)
    return <Empty>There is no result yet. Optimize makes one.</Empty>;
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
  if (tab === "Passes") return <Passes analyzed={analysis.value} />;
  return tab === "Graph" ? <Graph /> : <Reasons analyzed={analysis.value} />;
}

function StaleBanner() {
  return (
    <p class="stale-banner">
      <span>
        <strong>Out of date.</strong> The program or its options have changed.
      </span>
      {!activity.value && <button onClick={() => void rebuild()}>Update</button>}
    </p>
  );
}

export function Results() {
  const [tab, setTab] = useState<Tab>("Compare");
  const shown = tab === "Compare" ? build.value : analysis.value;
  const isStale = shown !== undefined && !isCurrent(shown);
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
      </div>
      {isStale && <StaleBanner />}
      <div role="tabpanel" aria-labelledby={`tab-${tab}`} class={isStale ? "stale" : ""}>
        <View tab={tab} />
      </div>
    </section>
  );
}
