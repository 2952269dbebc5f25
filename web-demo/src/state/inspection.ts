// The function that the inner views look at, and its way through the passes.

import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { FunctionReport, Progress } from "whittle-wasm";
import type { Step } from "../model.js";
import { printer, tracer } from "../workers/index.js";
import { analysis } from "./store.js";

/** Names need not be unique, so the index is part of the key. */
export const keyOf = ({ name, inputIndex, outputIndex }: FunctionReport) =>
  `${inputIndex ?? `new ${outputIndex ?? ""}`} ${name}`;

/** A function without a name is known by its index. */
export const labelOf = ({ name }: { name: string }) => (/^\d+$/.test(name) ? `func ${name}` : name);

export const sizeOf = (fn: FunctionReport) => Math.max(fn.bytesBefore, fn.bytesAfter);

export const functions = computed(() =>
  (analysis.value?.report.functions ?? []).toSorted((a, b) => sizeOf(b) - sizeOf(a)),
);

export const chosenKey = signal<string>();

/** The functions of AssemblyScript's library, and those that Whittle adds, start with a tilde. */
const isLibrary = ({ name }: FunctionReport) => name.startsWith("~");

const isOwnAndKept = (fn: FunctionReport) =>
  fn.inputIndex !== undefined && fn.outputIndex !== undefined && !isLibrary(fn);

export const chosen = computed(() => {
  const all = functions.value;
  return all.find((fn) => keyOf(fn) === chosenKey.value) ?? all.find(isOwnAndKept) ?? all[0];
});

/** Raising it repeats the work below, after that was stopped or failed. */
export const attempts = signal(0);

const subject = computed(() => ({
  analyzed: analysis.value,
  fn: chosen.value,
  attempt: attempts.value,
}));

// These two start their work only when a view reads them.

export const beforeAndAfter = computed(async (): Promise<[string, string]> => {
  const { analyzed, fn } = subject.value;
  if (!analyzed || !fn) return ["", ""];
  return printer.callInstead((api) =>
    Promise.all([
      api.print(analyzed.module.binary, fn.inputIndex),
      api.print(analyzed.namedOutput, fn.outputIndex),
    ]),
  );
});

export const traceProgress = signal<number>();

/** Costs a whole run of the optimizer. Empty for a function that cannot be followed. */
export const trace = computed(async (): Promise<Step[]> => {
  const { analyzed, fn } = subject.value;
  if (!analyzed || !fn) return [];
  // A function that Whittle made is known only by its name.
  const namesakes = analyzed.report.functions.filter(({ name }) => name === fn.name);
  if (fn.inputIndex === undefined && namesakes.length > 1) return [];
  const notify = proxy(({ fraction }: Progress) => {
    traceProgress.value = fraction;
  });
  return tracer.callInstead((api) => api.trace(analyzed.module, analyzed.recipe.draft, fn, notify));
});
