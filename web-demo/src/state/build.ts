// From the editor's text or a file to the builds that are compared.

import { batch } from "@preact/signals";
import { proxy } from "comlink";
import type { Progress } from "whittle-wasm";
import { formatCount, messageOf, plural } from "../format.js";
import type { Draft, InputModule } from "../model.js";
import { Stopped } from "../workers/client.js";
import { compiler, optimizer } from "../workers/index.js";
import { forgetRace } from "./race.js";
import { activity, analysis, baseline, build, draft, editDraft } from "./store.js";
import { type Build, notice, type OpenedFile, openedFile, problems } from "./store.js";

const WASM_MAGIC = [0x00, 0x61, 0x73, 0x6d];

let latest: Job | undefined;

/** One press of Optimize. A later one makes it stop at its next stage. */
class Job {
  async stage<T>(label: string, work: (notify: (progress: Progress) => void) => Promise<T>) {
    activity.value = { label };
    const notify = ({ fraction }: Progress) => {
      // Progress travels apart from answers, and may arrive after its stage.
      if (latest === this && activity.value?.label === label) activity.value = { label, fraction };
    };
    const result = await work(proxy(notify));
    if (latest !== this) throw new Stopped();
    return result;
  }
}

/** Remembers the last answer, so that switching a pass does not run asc again. */
function rememberLast<T>(ask: (draft: Draft) => Promise<T>): (draft: Draft) => Promise<T> {
  let last: { key: string; answer: Promise<T> } | undefined;
  return (wanted) => {
    const key = JSON.stringify([wanted.language, wanted.level, wanted.source]);
    if (last?.key !== key) {
      last = { key, answer: ask(wanted) };
      last.answer.catch(() => (last = undefined));
    }
    return last.answer;
  };
}

const compile = rememberLast(({ language, source, level }) =>
  compiler.call((api) =>
    language === "wat" ? api.compileText(source) : api.compile(source, level),
  ),
);
const buildBaseline = rememberLast(({ source, level }) =>
  compiler.call((api) => api.buildBaseline(source, level)),
);

async function moduleOfDraft(job: Job, wanted: Draft): Promise<InputModule> {
  const compiled = await job.stage("Compiling", () => compile(wanted));
  if (draft.value.source === wanted.source) problems.value = compiled.problems;
  if (compiled.module) return compiled.module;
  const [first, ...others] = compiled.problems.filter(({ severity }) => severity === "error");
  const count = others.length;
  const more = count > 0 ? ` (and ${formatCount(count)} more ${plural(count, "error")})` : "";
  throw new Error(`${first?.message ?? "The source does not compile."}${more}`);
}

async function moduleOfFile(job: Job, { bytes }: OpenedFile): Promise<InputModule> {
  if (WASM_MAGIC.every((byte, index) => bytes[index] === byte)) return { binary: bytes };
  return job.stage("Reading", () => compiler.call((api) => api.assemble(bytes)));
}

function publish(made: Build): void {
  batch(() => {
    forgetRace();
    // A build of other code must not be explained by the old report, even for a moment.
    if (analysis.value?.of.module.binary !== made.module.binary) analysis.value = undefined;
    baseline.value = undefined;
    build.value = made;
    openedFile.value = made.file;
  });
}

async function runStages(job: Job, wanted: Draft, file?: OpenedFile): Promise<void> {
  const module = await (file ? moduleOfFile(job, file) : moduleOfDraft(job, wanted));
  const optimized = await job.stage("Optimizing", (notify) =>
    optimizer.call((api) => api.optimize(module, wanted, notify)),
  );
  const input = await job.stage("Compressing", () =>
    optimizer.call((api) => api.describeInput(module, module.binary === file?.bytes)),
  );
  const made = { ...optimized, draft: wanted, file, module, input };
  publish(made);

  const analyzed = await job.stage("Measuring each pass", (notify) =>
    optimizer.call((api) => api.analyze(module, wanted, notify)),
  );
  analysis.value = { ...analyzed, of: made };
  if (file || wanted.language !== "assemblyscript") return;
  baseline.value = await job.stage(`Running asc -${wanted.level}`, () => buildBaseline(wanted));
}

/** Optimizes the file, or else the editor's text. If it fails, the last build stays. */
export async function rebuild(file = openedFile.value): Promise<void> {
  const job = (latest = new Job());
  optimizer.interrupt();
  notice.value = undefined;
  try {
    await runStages(job, draft.value, file);
  } catch (error) {
    if (latest !== job) return;
    const text = file ? `${file.name}: ${messageOf(error)}` : messageOf(error);
    notice.value = { kind: "error", text };
  } finally {
    if (latest === job) activity.value = undefined;
  }
}

export function cancelBuild(): void {
  latest = undefined;
  compiler.interrupt();
  optimizer.interrupt();
  activity.value = undefined;
  notice.value = { kind: "info", text: "Cancelled." };
}

export function rebuildWith(changes: Partial<Draft>): void {
  editDraft(changes);
  void rebuild();
}

/** Returns from a file, if one is open, to the editor. */
export function showSource(changes: Partial<Draft> = {}): void {
  openedFile.value = undefined;
  rebuildWith(changes);
}

export async function openFile(file: File): Promise<void> {
  try {
    await rebuild({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  } catch {
    notice.value = { kind: "error", text: `${file.name}: This is not a file that can be read.` };
  }
}
