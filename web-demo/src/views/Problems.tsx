import { formatCount } from "../format.js";
import { lineAt, type Problem } from "../model.js";
import { LineLink } from "../parts/LineLink.js";
import { draft, problems } from "../state/store.js";

const MAX_LISTED = 50;

function Entry({ severity, message, range, libraryPlace }: Problem) {
  const line = range && lineAt(draft.value.source, range.from);
  return (
    <li class={severity === "error" ? "bad" : ""}>
      {line && <LineLink line={line}>Line {line}</LineLink>} {message}{" "}
      {libraryPlace && <small>in the library, at {libraryPlace}</small>}
    </li>
  );
}

/** The compiler's messages, also those that the editor has scrolled away or has no line for. */
export function Problems() {
  const all = problems.value ?? [];
  if (all.length === 0) return null;
  const isError = ({ severity }: Problem) => Number(severity === "error");
  const listed = all.toSorted((a, b) => isError(b) - isError(a)).slice(0, MAX_LISTED);
  return (
    <div class="problems" role="alert" aria-label="Problems">
      <ul>
        {listed.map((problem) => (
          <Entry {...problem} />
        ))}
        {all.length > MAX_LISTED && <li>and {formatCount(all.length - MAX_LISTED)} more</li>}
      </ul>
    </div>
  );
}
