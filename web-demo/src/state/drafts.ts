// The visitor's own programs. Editing an example or a link starts a new one, so that nothing but an
// edit of a draft ever changes it.

import { batch, computed, signal } from "@preact/signals";
import type { Draft } from "../model.js";
import { loadDraft, loadDrafts, loadShown, removeDraft, save } from "../saving/storage.js";
import type { SavedDraft } from "../saving/storage.js";
import { draft, notice, openedFile } from "./store.js";

const NOT_SAVED =
  "This browser's storage is full or switched off, so your work will not outlast this tab. " +
  "Share makes a link that holds it.";

// Also those that storage refused, so that the picker still has them.
const known = signal<SavedDraft[]>([]);
let hasWarned = false;

/** The newest first. */
export const drafts = computed(() => known.value.toSorted((a, b) => b.savedAt - a.savedAt));
/** Undefined while the editor shows an example or a link as it came. */
export const draftId = signal<string>();
/** Rises when the editor is to show another text, rather than an edit of its own. */
export const openings = signal(0);

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const others = (id: string | undefined) => known.value.filter((each) => each.id !== id);

/** Takes in what other tabs have saved. */
export function readStorage(): void {
  const stored = loadDrafts();
  const isNewer = (it: SavedDraft) =>
    known.value.every(({ id, savedAt }) => id !== it.id || savedAt < it.savedAt);
  const fresh = stored.filter(isNewer);
  // Another tab has changed this tab's draft, so the next edit here starts one of its own.
  if (fresh.some(({ id }) => id === draftId.value)) draftId.value = undefined;
  known.value = [...known.value.filter((it) => !fresh.some(({ id }) => id === it.id)), ...fresh];
}

function store(saved: SavedDraft): void {
  draft.value = saved.draft;
  draftId.value = saved.id;
  if (saved.id !== undefined) known.value = [...others(saved.id), saved];
  try {
    save(saved);
    hasWarned = false;
  } catch {
    if (saved.id === undefined || hasWarned) return;
    notice.value = { kind: "error", text: NOT_SAVED };
    hasWarned = true;
  }
}

export function editDraft(changes: Partial<Draft>): void {
  batch(() => {
    const id = draftId.value ?? (changes.source === undefined ? undefined : newId());
    store({ id, savedAt: Date.now(), draft: { ...draft.value, ...changes } });
  });
}

function show(saved: SavedDraft): void {
  batch(() => {
    store(saved);
    openedFile.value = undefined;
    openings.value++;
  });
}

/** Shows an example, a link or one of the drafts, and leaves the text before it as it was. */
export function openDraft(wanted: Draft): void {
  const isSame = (other: Draft) =>
    Object.entries(wanted).every(
      ([key, value]) => String(other[key as keyof Draft]) === String(value),
    );
  show(drafts.value.find((it) => isSame(it.draft)) ?? { savedAt: Date.now(), draft: wanted });
}

/** Shows what the visitor saw last. */
export function restoreDraft(): void {
  readStorage();
  const shown = loadShown();
  if (shown) show((shown.id === undefined ? undefined : loadDraft(shown.id)) ?? shown);
}

export function deleteDraft(id: string): void {
  removeDraft(id);
  known.value = others(id);
}
