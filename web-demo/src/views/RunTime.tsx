import { compareTimes, formatTime } from "../format.js";
import { Bars } from "../parts/Bars.js";
import { Icon } from "../parts/Icon.js";
import { entry, race, type Race, startRace, stopRace, variants } from "../state/race.js";
import { activity, build, draft, editDraft } from "../state/store.js";
import type { Outcome } from "../workers/runner.js";

const HINTS = {
  idle: "Run calls the export in each build, and checks that the results agree.",
  running: "Running…",
  stopped: "Stopped.",
};

// Engines word one trap differently from one instruction to another.
const agree = (a: Outcome, b: Outcome) => a.failed === b.failed && (a.failed || a.text === b.text);

function Agreement({ now }: { now: Race }) {
  if (now.state === "refused") return <span class="bad">{now.reason}</span>;
  if (now.state !== "done") return <>{HINTS[now.state]}</>;
  const { call, outcomes } = now;
  const [first] = outcomes;
  if (!first || !outcomes.every((outcome) => agree(first, outcome))) {
    const results = outcomes.map(({ text }) => text).join(", ");
    return (
      <span class="bad">
        The results differ: {results}. A heap address may; nothing else should.
      </span>
    );
  }
  if (first.failed) return <span class="bad">Every build fails: {first.text}</span>;
  return (
    <span class="good">
      <Icon name="check" /> Results agree: <code>{`${call} = ${first.text}`}</code>
    </span>
  );
}

function Controls() {
  const isRunning = race.value.state === "running";
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (isRunning) stopRace();
    else void startRace();
  };
  return (
    <form class="run" onSubmit={onSubmit}>
      <select
        class="mono"
        aria-label="Export"
        value={entry.value}
        onChange={(event) => {
          editDraft({ entry: event.currentTarget.value });
        }}
      >
        {build.value?.exports.map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      <input
        class="mono"
        aria-label="Arguments"
        placeholder="arguments"
        value={draft.value.args}
        onInput={(event) => {
          editDraft({ args: event.currentTarget.value });
        }}
      />
      <button class="primary" disabled={!isRunning && activity.value !== undefined}>
        <Icon name={isRunning ? "stop" : "play"} />
        {isRunning ? "Stop" : "Run"}
      </button>
    </form>
  );
}

export function RunTime() {
  const now = race.value;
  const outcomes = now.state === "done" ? now.outcomes : [];
  const bars = variants.value.map((variant, at) => ({
    variant,
    value: outcomes[at]?.milliseconds,
  }));
  const canRun = entry.value !== undefined;
  return (
    <Bars title="Run time" bars={bars} format={formatTime} compare={compareTimes}>
      {canRun && <Controls />}
      <p class="agreement" aria-live="polite">
        {canRun ? <Agreement now={now} /> : "This module exports no function that can be run here."}
      </p>
    </Bars>
  );
}
