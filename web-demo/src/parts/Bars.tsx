import type { ComponentChildren } from "preact";
import type { Variant } from "../model.js";

export interface Bar {
  variant: Variant;
  value?: number;
}

interface Props {
  title: string;
  /** Whittle's comes last, after the one that it is compared with. */
  bars: Bar[];
  format: (value: number) => string;
  compare: (ours: number, theirs: number) => string | undefined;
  children?: ComponentChildren;
}

function Verdict({ bars, format, compare }: Props) {
  const [ours, theirs] = [bars[bars.length - 1]?.value, bars[bars.length - 2]];
  if (ours === undefined) return <p class="verdict unknown">Not measured</p>;
  if (theirs?.value === undefined) return <p class="verdict">{format(ours)}</p>;
  const verdict = compare(ours, theirs.value);
  if (!verdict) return <p class="verdict unknown">Too quick to compare</p>;
  return (
    <p class="verdict">
      <strong class={ours < theirs.value ? "better" : ""}>{verdict}</strong>{" "}
      <span>vs. {theirs.variant.label.replace(/^./, (first) => first.toLowerCase())}</span>
    </p>
  );
}

/** A card that compares the builds in one measure. */
export function Bars(props: Props) {
  const { title, bars, format, children } = props;
  const longest = Math.max(Number.MIN_VALUE, ...bars.map(({ value = 0 }) => value));
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <Verdict {...props} />
      <dl class="bars">
        {bars.map(({ variant, value }) => (
          <div key={variant.kind} class={variant.kind}>
            <dt>{variant.label}</dt>
            <dd class="track" aria-hidden="true">
              {value !== undefined && <i style={{ width: `${(100 * value) / longest}%` }} />}
            </dd>
            <dd>{value === undefined ? "–" : format(value)}</dd>
          </div>
        ))}
      </dl>
      {children}
    </section>
  );
}
