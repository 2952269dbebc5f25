// Timing one export in every build. Only the Run button starts it.

import { computed, effect, signal } from "@preact/signals";
import { messageOf } from "../format.js";
import type { Draft } from "../model.js";
import { Stopped } from "../workers/client.js";
import { runner } from "../workers/index.js";
import type { Call, Verdict } from "../workers/runner.js";
import { editDraft } from "./drafts.js";
import { type Build, build, currentBuild, draft, openedFile } from "./store.js";

export type Race =
  | { state: "idle" | "running" | "stopped" }
  | { state: "refused"; reason: string }
  | ({ state: "done"; call: string } & Verdict);

export const race = signal<Race>({ state: "idle" });

export const variantsOf = ({ input, baseline, variant }: Build) =>
  [input, baseline, variant].filter((each) => each !== undefined);

type Choice = Pick<Draft, "entry" | "args">;

// A file has an export and arguments of its own, which leave the draft's as they were.
const choiceForFile = signal<Choice>({ entry: "", args: "" });

export const choice = computed((): Choice => (openedFile.value ? choiceForFile : draft).value);

export function choose(changes: Partial<Choice>): void {
  if (openedFile.value) choiceForFile.value = { ...choiceForFile.value, ...changes };
  else editDraft(changes);
}

export const entry = computed(() => {
  const signatures = build.value?.signatures ?? [];
  return signatures.find(({ name }) => name === choice.value.entry) ?? signatures[0];
});

/** What Run would do. Undefined while the build is out of date. */
export const call = computed((): Call | undefined => {
  const [made, signature] = [currentBuild.value, entry.value];
  if (!made || !signature) return undefined;
  const binaries = variantsOf(made).map(({ binary }) => binary);
  return { binaries, bindings: made.module.bindings?.code, signature, args: choice.value.args };
});

// A race belongs to one call, and ends with it.
effect(() => {
  if (!call.value) return undefined;
  return () => {
    runner.stop();
    race.value = { state: "idle" };
  };
});

export async function startRace(): Promise<void> {
  const wanted = call.value;
  if (!wanted) return;
  race.value = { state: "running" };
  try {
    const verdict = await runner.call((api) => api.race(wanted));
    race.value = { state: "done", call: `${wanted.signature.name}(${wanted.args})`, ...verdict };
  } catch (error) {
    if (!(error instanceof Stopped)) race.value = { state: "refused", reason: messageOf(error) };
  }
}

export function stopRace(): void {
  runner.stop();
  race.value = { state: "stopped" };
}
