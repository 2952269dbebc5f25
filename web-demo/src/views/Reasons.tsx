import type { Cost, Location } from "whittle-wasm";
import { formatCount, plural } from "../format.js";
import { SOURCE_NAME } from "../model.js";
import { LineLink } from "../parts/LineLink.js";
import { labelOf } from "../state/inspection.js";
import { type Analyzed, isCurrent } from "../state/store.js";

const MAX_LISTED = 200;

/** The report puts names from the source between backticks. */
const Sentence = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>
);

const lineOf = (location?: Location) =>
  location?.source === SOURCE_NAME ? location.line : undefined;

function Entry({ cost, of }: { cost: Cost; of: Analyzed }) {
  const { subject, reason, advice, loopDepth } = cost;
  const [line, callLine] = [lineOf(cost.location), lineOf(cost.calledAt)];
  const link = (to: number, word: string) => (
    <LineLink line={to} disabled={!isCurrent(of)}>
      {word} {to}
    </LineLink>
  );
  const code = line
    ? of.recipe.draft.source.split("\n", line)[line - 1]
    : labelOf({ name: cost.function });
  return (
    <li class="card">
      <div class="place">
        {line && link(line, "Line")} <code>{code?.trim()}</code>
      </div>
      <p>
        <span class="tag">{subject}</span> <Sentence text={reason} />
      </p>
      {advice && (
        <p class="advice">
          <Sentence text={advice} />
        </p>
      )}
      <p class="footnote">
        In {loopDepth} {plural(loopDepth, "loop")}
        {callLine && <>, through the call at {link(callLine, "line")}</>}
      </p>
    </li>
  );
}

function List({ costs, of }: { costs: Cost[]; of: Analyzed }) {
  const unlisted = costs.length - MAX_LISTED;
  return (
    <ul>
      {costs.slice(0, MAX_LISTED).map((cost) => (
        <Entry cost={cost} of={of} />
      ))}
      {unlisted > 0 && <li class="footnote">and {formatCount(unlisted)} cheaper ones</li>}
    </ul>
  );
}

export function Reasons({ analyzed }: { analyzed: Analyzed }) {
  const { costs, functions } = analyzed.report;
  const advised = costs.filter(({ advice }) => advice);
  const others = costs.filter(({ advice }) => !advice);
  const budgets = functions.flatMap((fn) =>
    fn.remarks
      .filter(({ subject }) => subject === "budget")
      .map(({ reason }) => `${labelOf(fn)} went over a budget: ${reason}.`),
  );
  const { unexamined } = analyzed;
  return (
    <div class="reasons">
      <h2>What stayed in your loops, the dearest first</h2>
      {unexamined && <p class="card">{unexamined}</p>}
      {!unexamined && costs.length + budgets.length === 0 && (
        <p class="card good">Nothing costly is left in a loop.</p>
      )}
      <List costs={advised} of={analyzed} />
      {others.length > 0 && (
        <details open={advised.length === 0}>
          <summary>Without a known remedy: {formatCount(others.length)}</summary>
          <List costs={others} of={analyzed} />
        </details>
      )}
      {budgets.slice(0, MAX_LISTED).map((budget) => (
        <p class="card">{budget}</p>
      ))}
    </div>
  );
}
