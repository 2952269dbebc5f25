import { signal } from "@preact/signals";
import { formatChange } from "../format.js";
import { isSsa, type Step } from "../model.js";
import { Diff } from "../parts/Diff.js";
import { FunctionPicker } from "../parts/FunctionPicker.js";
import { Stepper } from "../parts/Stepper.js";
import { Traced } from "../parts/Traced.js";
import { rebuildWith } from "../state/build.js";
import { type Analyzed, draft } from "../state/store.js";

const position = signal(0);

function Switch({ name, analyzed }: { name: string; analyzed: Analyzed }) {
  const { skip } = draft.value;
  const isSkipped = skip.includes(name);
  const ran = analyzed.report.passes.find((pass) => pass.name === name);
  // Skipping a pass also skips those that need it.
  const skippedThen = analyzed.recipe.draft.skip;
  const isOffWithOthers = !ran && skippedThen.length > 0 && !skippedThen.includes(name);
  const bytes = ran?.bytes ?? 0;
  const toggle = () => {
    rebuildWith({ skip: isSkipped ? skip.filter((other) => other !== name) : [...skip, name] });
  };
  return (
    <li>
      <label class="pass" title={analyzed.summaries.get(name)}>
        <input
          type="checkbox"
          role="switch"
          aria-label={name}
          checked={!isSkipped && !isOffWithOthers}
          disabled={isOffWithOthers}
          onChange={toggle}
        />
        <span class="name mono">{name}</span>
        {isOffWithOthers && <span class="count">needs one above</span>}
        {bytes !== 0 && (
          <span class={bytes < 0 ? "count good" : "count"}>{formatChange(bytes)}</span>
        )}
      </label>
    </li>
  );
}

function Walk({ steps }: { steps: Step[] }) {
  const index = Math.min(position.value, steps.length - 1);
  const step = steps[index];
  if (!step) return null;
  // Between stack code and SSA every line changes, so a diff would say nothing.
  const before = step.before && isSsa(step.before) === isSsa(step.text) ? step.before : step.text;
  return (
    <>
      <Stepper steps={steps} index={index} onChange={(to) => (position.value = to)} />
      <Diff before={before} after={step.text} />
    </>
  );
}

export function Passes({ analyzed }: { analyzed: Analyzed }) {
  return (
    <div class="split">
      <div class="sidebar">
        <div class="bar">
          <h2 class="grow">Passes</h2>
          <h2>Bytes added</h2>
        </div>
        <ul aria-label="Passes">
          {analyzed.schedule.map((name) => (
            <Switch key={name} name={name} analyzed={analyzed} />
          ))}
        </ul>
        <p class="footnote">
          Each figure is for the whole module. SSA has no encoding, so those of its passes are
          estimates, and need not add up to the final size.
        </p>
      </div>
      <div class="detail">
        <div class="bar">
          <FunctionPicker />
        </div>
        <Traced>{(steps) => <Walk steps={steps} />}</Traced>
      </div>
    </div>
  );
}
