import { useId } from "preact/hooks";

interface Props<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** Radio buttons, drawn as one control. */
export function Segments<T extends string>({ label, options, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => {
              onChange(option);
            }}
          />
          {option}
        </label>
      ))}
    </div>
  );
}
