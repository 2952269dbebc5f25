interface Props<T extends string> {
  label: string;
  /** The text of each value. */
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

export function Select<T extends string>({ label, options, value, onChange }: Props<T>) {
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => {
        onChange(event.currentTarget.value as T);
      }}
    >
      {Object.entries<string>(options).map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  );
}
