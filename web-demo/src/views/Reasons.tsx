import { revealLine } from "../editor/Editor.js";
import { formatCount, plural } from "../format.js";
import { type Place, places } from "../state/reasons.js";
import { analysis } from "../state/store.js";

const MAX_LISTED = 200;

function Heading({ place: { title, line } }: { place: Place }) {
  if (line === undefined) return <div class="place mono">{title}</div>;
  const code = analysis.value?.of.draft.source.split("\n", line)[line - 1];
  return (
    <button
      class="place mono"
      onClick={() => {
        revealLine(line);
      }}
    >
      <b>{title}</b> <code>{code?.trim()}</code>
    </button>
  );
}

function Entry({ place }: { place: Place }) {
  return (
    <li class="card">
      <Heading place={place} />
      <dl>
        {place.remarks.map(({ subject, reason, location }) => (
          <div>
            <dt class="tag">{subject}</dt>
            <dd>
              {reason}{" "}
              {location && !place.line && <small>{`${location.source}:${location.line}`}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

function List({ entries }: { entries: Place[] }) {
  const unlisted = entries.length - MAX_LISTED;
  return (
    <ul>
      {entries.slice(0, MAX_LISTED).map((place) => (
        <Entry place={place} />
      ))}
      {unlisted > 0 && <li class="footnote">and {formatCount(unlisted)} more</li>}
    </ul>
  );
}

export function Reasons() {
  const own = places.value.filter(({ isLibrary }) => !isLibrary);
  const library = places.value.filter(({ isLibrary }) => isLibrary);
  return (
    <div class="reasons">
      <h2>What stayed in your code, and why</h2>
      {own.length > 0 ? (
        <List entries={own} />
      ) : (
        <p class="card good">Nothing costly is left in a loop.</p>
      )}
      {library.length > 0 && (
        <details>
          <summary>
            In the library: {formatCount(library.length)} {plural(library.length, "function")}
          </summary>
          <List entries={library} />
        </details>
      )}
    </div>
  );
}
