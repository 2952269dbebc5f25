// Drafts in the browser's local storage. docs/playground.md states the format. They must open in
// every later release, so a change of meaning needs a new version, beside a reader for each older.

import type { Draft } from "../model.js";
import { readDraft } from "./draft-fields.js";

const VERSION = 1;
// Each draft has a key of its own, so that tabs do not overwrite each other's.
const DRAFT_PREFIX = "whittle.draft.";
const SHOWN_KEY = "whittle.shown";

export interface SavedDraft {
  /** Absent for an example or a link that the visitor has not edited. */
  id?: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  draft: Draft;
}

/** Undefined for what is absent, damaged or from a newer release, all of which is left as it is. */
function read(key: string): SavedDraft | undefined {
  try {
    const fields = JSON.parse(localStorage.getItem(key) ?? "") as Record<string, unknown>;
    if (fields.version !== VERSION) return undefined;
    const id = typeof fields.id === "string" ? fields.id : undefined;
    return { id, savedAt: Number(fields.savedAt), draft: readDraft(fields) };
  } catch {
    return undefined;
  }
}

export const loadDraft = (id: string) => read(DRAFT_PREFIX + id);

/** What the page showed last. */
export const loadShown = () => read(SHOWN_KEY);

export function loadDrafts(): SavedDraft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX));
    return keys.flatMap((key) => read(key) ?? []);
  } catch {
    // The browser forbids storage. The first attempt to save says so.
    return [];
  }
}

/** Throws if storage is forbidden or full. */
export function save({ id, savedAt, draft }: SavedDraft): void {
  const text = JSON.stringify({ version: VERSION, id, savedAt, ...draft });
  if (id !== undefined) localStorage.setItem(DRAFT_PREFIX + id, text);
  localStorage.setItem(SHOWN_KEY, text);
}

export function removeDraft(id: string): void {
  if (loadDraft(id)) localStorage.removeItem(DRAFT_PREFIX + id);
}
