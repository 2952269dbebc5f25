import { formatCount, plural } from "../format.js";
import { Icon } from "../parts/Icon.js";
import { cancelBuild, rebuildWith } from "../state/build.js";
import { activity, draft, notice } from "../state/store.js";

function Notice() {
  if (!notice.value) return null;
  const { kind, text } = notice.value;
  return (
    <div class={`notice ${kind}`}>
      <p role="alert">{text}</p>
      <button class="square" aria-label="Dismiss" onClick={() => (notice.value = undefined)}>
        <Icon name="close" />
      </button>
    </div>
  );
}

function Skipped() {
  const { length } = draft.value.skip;
  if (length === 0) return null;
  return (
    <button
      onClick={() => {
        rebuildWith({ skip: [] });
      }}
    >
      Restore {formatCount(length)} skipped {plural(length, "pass")}
    </button>
  );
}

export function Status() {
  const now = activity.value;
  return (
    <footer class="status">
      <Notice />
      <span role="status">{now?.label ?? "Ready"}</span>
      {now && <progress key={now.label} aria-label={now.label} value={now.fraction} />}
      {now && <button onClick={cancelBuild}>Cancel</button>}
      <Skipped />
      <span class="privacy">Everything runs in your browser. Nothing is uploaded.</span>
    </footer>
  );
}
