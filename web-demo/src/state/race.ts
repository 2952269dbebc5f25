// Timing one export in every build. Only the Run button starts it.

import { computed, signal } from "@preact/signals";
import { messageOf } from "../format.js";
import { Stopped } from "../workers/client.js";
import { runner } from "../workers/index.js";
import type { Outcome } from "../workers/runner.js";
import { baseline, build, draft } from "./store.js";

export type Race =
  | { state: "idle" | "running" | "stopped" }
  | { state: "refused"; reason: string }
  | { state: "done"; call: string; outcomes: Outcome[] };

export const race = signal<Race>({ state: "idle" });

export const variants = computed(() =>
  [build.value?.input, baseline.value, build.value?.variant].filter((each) => each !== undefined),
);

export const entry = computed(() => {
  const exports = build.value?.exports ?? [];
  return exports.includes(draft.value.entry) ? draft.value.entry : exports[0];
});

export async function startRace(): Promise<void> {
  const [name, { args }] = [entry.value, draft.value];
  if (name === undefined) return;
  const binaries = variants.value.map(({ binary }) => binary);
  race.value = { state: "running" };
  try {
    const outcomes = await runner.call((api) => api.race(binaries, name, args));
    race.value = { state: "done", call: `${name}(${args})`, outcomes };
  } catch (error) {
    if (!(error instanceof Stopped)) race.value = { state: "refused", reason: messageOf(error) };
  }
}

export function stopRace(): void {
  runner.stop();
  race.value = { state: "stopped" };
}

export function forgetRace(): void {
  runner.stop();
  race.value = { state: "idle" };
}
