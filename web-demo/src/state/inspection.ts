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
export const labelOf = ({ name }: FunctionReport) => (/^\d+$/.test(name) ? `func ${name}` : name);

export const sizeOf = (fn: FunctionReport) => Math.max(fn.bytesBefore, fn.bytesAfter);

export const functions = computed(() =>
  (analysis.value?.report.functions ?? []).toSorted((a, b) => sizeOf(b) - sizeOf(a)),
);

export const chosenKey = signal<string>();

/** The functions of AssemblyScript's library, and those that Whittle adds, start with a tilde. */
export const isLibrary = ({ name }: FunctionReport) => name.startsWith("~");

const isOwnAndKept = (fn: FunctionReport) =>
  fn.inputIndex !== undefined && fn.outputIndex !== undefined && !isLibrary(fn);

export const chosen = computed(() => {
  const all = functions.value;
  return all.find((fn) => keyOf(fn) === chosenKey.value) ?? all.find(isOwnAndKept) ?? all[0];
});

// These two start their work only when a view reads them.

export const beforeAndAfter = computed(async (): Promise<[string, string]> => {
  const [analyzed, fn] = [analysis.value, chosen.value];
  if (!analyzed || !fn) return ["", ""];
  printer.interrupt();
  return printer.call((api) =>
    Promise.all([
      api.print(analyzed.of.module.binary, fn.inputIndex),
      api.print(analyzed.namedOutput, fn.outputIndex),
    ]),
  );
});

export const traceProgress = signal<number>();

/** Costs a whole run of the optimizer. Empty for a function that Whittle made. */
export const trace = computed(async (): Promise<Step[]> => {
  const [analyzed, fn] = [analysis.value, chosen.value];
  if (!analyzed || fn?.inputIndex === undefined) return [];
  const { module, draft } = analyzed.of;
  const notify = proxy(({ fraction }: Progress) => {
    traceProgress.value = fraction;
  });
  tracer.interrupt();
  return tracer.call((api) => api.trace(module, draft, fn, notify));
});
