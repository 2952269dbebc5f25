import { EXAMPLES, FIRST_DRAFT } from "../examples.js";
import type { Draft } from "../model.js";
import { Icon } from "../parts/Icon.js";
import type { SavedDraft } from "../saving/storage.js";
import { rebuild } from "../state/build.js";
import { deleteDraft, draftId, drafts, openDraft } from "../state/drafts.js";
import { draft, openedFile } from "../state/store.js";

const MAX_TITLE_CHARACTERS = 36;
const examples = Object.entries(EXAMPLES);
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

function titleOf({ draft: { source }, savedAt }: SavedDraft): string {
  const firstLine = /[\p{L}\p{N}].*/u.exec(source)?.[0] ?? "Empty";
  return `${firstLine.slice(0, MAX_TITLE_CHARACTERS)} · ${clock.format(savedAt)}`;
}

function show(wanted: Draft): void {
  openDraft(wanted);
  void rebuild();
}

/** An example takes over the options on the page. A draft has its own. */
function choose(key: string): void {
  const own = drafts.value.find(({ id }) => id === key)?.draft;
  show(own ?? { ...draft.value, ...examples.find(([name]) => name === key)?.[1] });
}

function confirmDeletion(id: string): void {
  if (!confirm("Delete this draft from the browser?")) return;
  deleteDraft(id);
  show(drafts.value[0]?.draft ?? FIRST_DRAFT);
}

export function DraftPicker() {
  const id = openedFile.value ? undefined : draftId.value;
  const example = examples.find(([, { source }]) => source === draft.value.source)?.[0];
  return (
    <>
      <select
        class="picker"
        aria-label="Program"
        value={openedFile.value ? "" : (id ?? example ?? "")}
        onChange={(event) => {
          choose(event.currentTarget.value);
        }}
      >
        <option value="" disabled hidden>
          {openedFile.value?.name ?? "A program that is not among your drafts"}
        </option>
        {drafts.value.length > 0 && (
          <optgroup label="Your drafts">
            {drafts.value.map((saved) => (
              <option value={saved.id}>{titleOf(saved)}</option>
            ))}
          </optgroup>
        )}
        <optgroup label="Examples">
          {examples.map(([name]) => (
            <option value={name}>{name}</option>
          ))}
        </optgroup>
      </select>
      {id !== undefined && (
        <button
          class="square"
          aria-label="Delete this draft"
          title="Delete this draft"
          onClick={() => {
            confirmDeletion(id);
          }}
        >
          <Icon name="delete" />
        </button>
      )}
    </>
  );
}
