// From a recipe to the builds that are compared.

import { proxy } from "comlink";
import type { Progress } from "whittle-wasm";
import { messageOf } from "../format.js";
import type { Draft, InputModule } from "../model.js";
import { Stopped } from "../workers/client.js";
import { compiler, optimizer } from "../workers/index.js";
import { editDraft } from "./drafts.js";
import { activity, analysis, areSame, build, diagnosis, inputsOf } from "./store.js";
import { notice, openedFile, type Recipe, recipe } from "./store.js";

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

/** Remembers the last answer, so that switching a pass does not run asc or read a file again. */
function rememberLast<T>(ask: (wanted: Recipe) => Promise<T>): (wanted: Recipe) => Promise<T> {
  let last: { inputs: unknown[]; answer: Promise<T> } | undefined;
  return (wanted) => {
    const inputs = inputsOf(wanted);
    if (!last || !areSame(last.inputs, inputs)) {
      last = { inputs, answer: ask(wanted) };
      last.answer.catch(() => (last = undefined));
    }
    return last.answer;
  };
}

async function readFile(file: File): Promise<InputModule> {
  const contents = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error("This is not a file that can be read.", { cause });
  });
  const bytes = new Uint8Array(contents);
  const isBinary = WASM_MAGIC.every((byte, index) => bytes[index] === byte);
  return isBinary
    ? { binary: bytes, isAsGiven: true }
    : compiler.call((api) => api.assemble(bytes));
}

const compile = rememberLast(async ({ file, draft }) => {
  if (file) return { module: await readFile(file), problems: [] };
  return compiler.call((api) =>
    draft.language === "wat" ? api.compileText(draft.source) : api.compile(draft),
  );
});

const buildBaseline = rememberLast(({ draft }) => compiler.call((api) => api.buildBaseline(draft)));

async function runStages(job: Job, wanted: Recipe): Promise<void> {
  const { file, draft } = wanted;
  const { module, problems } = await job.stage(file ? "Reading" : "Compiling", () =>
    compile(wanted),
  );
  diagnosis.value = { recipe: wanted, problems };
  if (!module) return;

  const optimized = await job.stage("Optimizing", (notify) =>
    optimizer.call((api) => api.optimize(module, draft, notify)),
  );
  const input = await job.stage("Compressing", () =>
    optimizer.call((api) => api.describeInput(module)),
  );
  const made = (build.value = { ...optimized, recipe: wanted, module, input });

  const analyzed = await job.stage("Measuring each pass", (notify) =>
    optimizer.call((api) => api.analyze(module, draft, notify)),
  );
  analysis.value = { ...analyzed, recipe: wanted, module };
  if (!module.bindings) return;
  const baseline = await job.stage(`Running asc -${draft.level}`, () => buildBaseline(wanted));
  build.value = { ...made, baseline };
}

/** Follows the recipe as it is now. If that fails, the last results stay, as out of date. */
export async function rebuild(): Promise<void> {
  const job = (latest = new Job());
  const wanted = recipe.value;
  optimizer.interrupt();
  notice.value = undefined;
  try {
    await runStages(job, wanted);
  } catch (error) {
    if (latest !== job) return;
    const text = wanted.file ? `${wanted.file.name}: ${messageOf(error)}` : messageOf(error);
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

/** Without a file, returns to the editor. */
export function openFile(file: File | undefined): void {
  openedFile.value = file;
  void rebuild();
}
