import type { Step } from "../model.js";
import { analysis } from "../state/store.js";
import { Icon } from "./Icon.js";

interface Props {
  steps: Step[];
  index: number;
  onChange: (index: number) => void;
}

export function Stepper({ steps, index, onChange }: Props) {
  const pass = steps[index]?.pass ?? "";
  const last = steps.length - 1;
  const move = (to: number) => {
    onChange(Math.max(0, Math.min(to, last)));
  };
  return (
    <div class="stepper">
      <div class="step" aria-live="polite">
        <h3 class="mono">{pass}</h3>
        <p>{analysis.value?.summaries.get(pass)}</p>
      </div>
      <div class="scrubber">
        <button
          class="square"
          aria-label="Previous step"
          onClick={() => {
            move(index - 1);
          }}
        >
          <Icon name="previous" />
        </button>
        <input
          type="range"
          aria-label="Step"
          aria-valuetext={pass}
          max={last}
          value={index}
          onInput={(event) => {
            move(event.currentTarget.valueAsNumber);
          }}
        />
        <button
          class="square"
          aria-label="Next step"
          onClick={() => {
            move(index + 1);
          }}
        >
          <Icon name="next" />
        </button>
        <span class="count">
          {index + 1} / {steps.length}
        </span>
      </div>
    </div>
  );
}
