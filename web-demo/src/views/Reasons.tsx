import { revealLine } from "../editor/Editor.js";
import { formatCount } from "../format.js";
import { Empty } from "../parts/Empty.js";
import { type Place, places } from "../state/reasons.js";
import { analysis } from "../state/store.js";

const MAX_LISTED = 200;

function Entry({ place: { title, line, remarks }, code }: { place: Place; code?: string }) {
  return (
    <li class="card">
      {line === undefined ? (
        <div class="place mono">{title}</div>
      ) : (
        <button
          class="place mono"
          onClick={() => {
            revealLine(line);
          }}
        >
          <b>{title}</b> <code>{code}</code>
        </button>
      )}
      <dl>
        {remarks.map(({ subject, reason }) => (
          <div>
            <dt class="tag">{subject}</dt>
            <dd>{reason}</dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

export function Reasons() {
  const all = places.value;
  if (all.length === 0) return <Empty>Nothing costly is left in a loop.</Empty>;
  const lines = analysis.value?.of.draft.source.split("\n") ?? [];
  const unlisted = all.length - MAX_LISTED;
  return (
    <div class="reasons">
      <p class="footnote">The costs that stayed in loops, and why Whittle could not remove them.</p>
      <ul>
        {all.slice(0, MAX_LISTED).map((place) => (
          <Entry place={place} code={lines[(place.line ?? 0) - 1]?.trim()} />
        ))}
      </ul>
      {unlisted > 0 && <p class="footnote">and {formatCount(unlisted)} more places</p>}
    </div>
  );
}
