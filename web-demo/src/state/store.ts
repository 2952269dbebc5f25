// What the page shows. The other files of this folder change it.
//
// The visitor's choices make a recipe, and every result carries the recipe that it was made from.
// Nothing ever marks a result as out of date: it is so whenever the two differ.

import { computed, signal } from "@preact/signals";
import { FIRST_DRAFT } from "../examples.js";
import type { Draft, InputModule, Problem, Variant } from "../model.js";
import type { Analysis, Optimized } from "../workers/optimizer.js";

export interface Recipe {
  draft: Draft;
  /** Takes the place of the draft's text. */
  file?: File;
}

export interface Build extends Optimized {
  recipe: Recipe;
  module: InputModule;
  input: Variant;
  /** What asc makes by itself. It arrives last, so that the rest need not wait. */
  baseline?: Variant;
}

export interface Analyzed extends Analysis {
  recipe: Recipe;
  module: InputModule;
}

export interface Activity {
  label: string;
  fraction?: number;
}

/** Only drafts.ts writes it, so that every change is saved. */
export const draft = signal<Draft>(FIRST_DRAFT);
/** While a file is open it takes the editor's place, and the editor keeps its text. */
export const openedFile = signal<File>();
export const recipe = computed<Recipe>(() => ({ draft: draft.value, file: openedFile.value }));

// The newest of each result. They may be of different recipes.
export const diagnosis = signal<{ recipe: Recipe; problems: Problem[] }>();
export const build = signal<Build>();
export const analysis = signal<Analyzed>();

export const activity = signal<Activity>();
export const notice = signal<{ kind: "error" | "info"; text: string }>();

/** What decides the module that Whittle is given. asc's code depends on the level too. */
export function inputsOf({ file, draft }: Recipe): unknown[] {
  if (file) return [file];
  const { language, source, level, runtime, simd } = draft;
  return language === "wat" ? [language, source] : [language, source, level, runtime, simd];
}

const choicesOf = (of: Recipe) => [
  ...inputsOf(of),
  of.draft.level,
  of.draft.skip.toSorted().join(),
];

export const areSame = (first: unknown[], second: unknown[]) =>
  first.length === second.length && first.every((item, index) => item === second[index]);

export const isCurrent = (result: { recipe: Recipe }) =>
  areSame(choicesOf(result.recipe), choicesOf(recipe.value));

/** The only build that can be run or saved. */
export const currentBuild = computed(() =>
  build.value && isCurrent(build.value) ? build.value : undefined,
);

export const problems = computed(() =>
  diagnosis.value && isCurrent(diagnosis.value) ? diagnosis.value.problems : undefined,
);
