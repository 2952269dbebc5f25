import { compareTimes, formatSignature, formatTime } from "../format.js";
import { SOURCE_NAME } from "../model.js";
import { Bars } from "../parts/Bars.js";
import { Icon } from "../parts/Icon.js";
import { LineLink } from "../parts/LineLink.js";
import { call, choice, choose, entry, race, type Race } from "../state/race.js";
import { startRace, stopRace, variantsOf } from "../state/race.js";
import { activity, type Build, openedFile } from "../state/store.js";
import type { AbortPlace } from "../workers/host.js";

const HINTS = {
  idle: "Run calls the export in each build, and checks that the results agree.",
  running: "Running…",
  stopped: "Stopped.",
};

function Place({ source, line }: AbortPlace) {
  if (source !== SOURCE_NAME || openedFile.value)
    return <>{source ? `${source}:${line}` : `line ${line} of an unknown file`}</>;
  return <LineLink line={line}>line {line}</LineLink>;
}

function Agreement({ now }: { now: Race }) {
  if (now.state === "refused") return <span class="bad">{now.reason}</span>;
  if (now.state !== "done") return <>{HINTS[now.state]}</>;
  const [first] = now.outcomes;
  if (!first || !now.agree) {
    const results = now.outcomes.map(({ text }) => text).join("; ");
    return (
      <span class="bad">
        The results differ: {results}. A heap address may; nothing else should.
      </span>
    );
  }
  const { kind, text, place } = first;
  if (kind === "trap") return <span class="bad">Every build fails: {text}</span>;
  if (kind === "abort") {
    return (
      <span class="bad">
        Every build aborts
        {place && (
          <>
            {" "}
            at <Place {...place} />
          </>
        )}
        : {text}
      </span>
    );
  }
  const equation = <code>{`${now.call} = ${text}`}</code>;
  if (kind === "opaque") return <>{equation}. Its contents cannot be read, so were not compared.</>;
  return (
    <span class="good">
      <Icon name="check" /> Results agree: {equation}
    </span>
  );
}

function Controls({ build }: { build: Build }) {
  const isRunning = race.value.state === "running";
  const canRun = call.value && !activity.value;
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
        value={entry.value?.name}
        onChange={(event) => {
          choose({ entry: event.currentTarget.value });
        }}
      >
        {build.signatures.map(({ name }) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      <input
        class="mono"
        aria-label="Arguments"
        placeholder="arguments"
        value={choice.value.args}
        onInput={(event) => {
          choose({ args: event.currentTarget.value });
        }}
      />
      <button class="primary" disabled={!isRunning && !canRun}>
        <Icon name={isRunning ? "stop" : "play"} />
        {isRunning ? "Stop" : "Run"}
      </button>
    </form>
  );
}

export function RunTime({ build }: { build: Build }) {
  const [now, signature] = [race.value, entry.value];
  const outcomes = now.state === "done" ? now.outcomes : [];
  const bars = variantsOf(build).map((variant, at) => ({
    variant,
    value: outcomes[at]?.milliseconds,
  }));
  return (
    <Bars title="Run time" bars={bars} format={formatTime} compare={compareTimes}>
      {signature && <code class="signature">{formatSignature(signature)}</code>}
      {signature && <Controls build={build} />}
      <p class="agreement" aria-live="polite">
        {signature ? <Agreement now={now} /> : "This module exports no function."}
      </p>
    </Bars>
  );
}
