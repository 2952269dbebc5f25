import { signal } from "@preact/signals";
import { formatChange } from "../format.js";
import { isSsa, type Step } from "../model.js";
import { Diff } from "../parts/Diff.js";
import { FunctionPicker } from "../parts/FunctionPicker.js";
import { Stepper } from "../parts/Stepper.js";
import { Traced } from "../parts/Traced.js";
import { rebuildWith } from "../state/build.js";
import { analysis, draft } from "../state/store.js";

const position = signal(0);

function Switch({ name }: { name: string }) {
  const { skip } = draft.value;
  const isOn = !skip.includes(name);
  const bytes = analysis.value?.report.passes.find((pass) => pass.name === name)?.bytes ?? 0;
  const toggle = () => {
    rebuildWith({ skip: isOn ? [...skip, name] : skip.filter((other) => other !== name) });
  };
  return (
    <li>
      <label class="pass" title={analysis.value?.summaries.get(name)}>
        <input type="checkbox" role="switch" aria-label={name} checked={isOn} onChange={toggle} />
        <span class="name mono">{name}</span>
        {bytes !== 0 && (
          <span class={bytes < 0 ? "count good" : "count"}>{formatChange(bytes)}</span>
        )}
      </label>
    </li>
  );
}

function Walk({ steps }: { steps: Step[] }) {
  const index = Math.min(position.value, steps.length - 1);
  const [previous, step] = [steps[index - 1], steps[index]];
  if (!step) return null;
  // Between stack code and SSA every line changes, so a diff would say nothing.
  const before = previous && isSsa(previous) === isSsa(step) ? previous : step;
  return (
    <>
      <Stepper steps={steps} index={index} onChange={(to) => (position.value = to)} />
      <Diff before={before.text} after={step.text} />
    </>
  );
}

export function Passes() {
  return (
    <div class="split">
      <div class="sidebar">
        <div class="bar">
          <h2 class="grow">Passes</h2>
          <h2>Module bytes</h2>
        </div>
        <ul aria-label="Passes">
          {analysis.value?.schedule.map((name) => (
            <Switch key={name} name={name} />
          ))}
        </ul>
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
