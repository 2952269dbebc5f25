// What the page shows. The other files of this folder change it.

import { signal } from "@preact/signals";
import { EXAMPLES } from "../examples.js";
import type { Bytes, Draft, InputModule, Problem, Variant } from "../model.js";
import type { Analysis, Optimized } from "../workers/optimizer.js";

export interface OpenedFile {
  name: string;
  bytes: Bytes;
}

export interface Build extends Optimized {
  draft: Draft;
  /** Absent if the build is of the editor's text. */
  file?: OpenedFile;
  module: InputModule;
  input: Variant;
}

export interface Activity {
  label: string;
  fraction?: number;
}

export const draft = signal<Draft>({
  ...EXAMPLES["Array loop"],
  level: "O3",
  skip: [],
  entry: "run",
});
export const problems = signal<Problem[]>([]);
/** While a file is open it takes the editor's place, and the editor keeps its text. */
export const openedFile = signal<OpenedFile>();

// A build arrives in three parts, so that the quick ones need not wait.
export const build = signal<Build>();
export const analysis = signal<Analysis & { of: Build }>();
export const baseline = signal<Variant>();

export const activity = signal<Activity>();
export const notice = signal<{ kind: "error" | "info"; text: string }>();

export function editDraft(changes: Partial<Draft>): void {
  draft.value = { ...draft.value, ...changes };
}
