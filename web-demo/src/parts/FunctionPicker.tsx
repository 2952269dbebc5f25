import { chosen, chosenKey, functions, keyOf, labelOf } from "../state/inspection.js";

// The Functions view can search for the rest.
const MAX_OPTIONS = 200;

export function FunctionPicker() {
  const current = chosen.value;
  if (!current) return null;
  const listed = new Set([...functions.value.slice(0, MAX_OPTIONS), current]);
  return (
    <select
      class="mono picker"
      aria-label="Function"
      value={keyOf(current)}
      onChange={(event) => (chosenKey.value = event.currentTarget.value)}
    >
      {[...listed].map((fn) => (
        <option value={keyOf(fn)}>{labelOf(fn)}</option>
      ))}
    </select>
  );
}
