import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { rebuild } from "../state/build.js";
import { editDraft, openings } from "../state/drafts.js";
import { analysis, draft, isCurrent, problems } from "../state/store.js";
import { setNotes } from "./notes.js";
import { editorSetup, languageSupport } from "./setup.js";

const language = computed(() => draft.value.language);
const costs = computed(() =>
  analysis.value && isCurrent(analysis.value) ? analysis.value.report.costs : undefined,
);
const languageSlot = new Compartment();

const onEdit = (source: string) => {
  editDraft({ source });
};

// There is one editor for the life of the page, so it keeps its history while a file is open.
const view = new EditorView();

// Each text has a history of its own, or Undo would write one draft over another.
openings.subscribe(() => {
  const { source, language } = draft.value;
  const extensions = [
    editorSetup(onEdit, () => void rebuild()),
    languageSlot.of(languageSupport(language)),
  ];
  view.setState(EditorState.create({ doc: source, extensions }));
});

effect(() => {
  view.dispatch({ effects: languageSlot.reconfigure(languageSupport(language.value)) });
});

// The marks of earlier text stay and move with the edits, so that one can be fixed after another.
effect(() => {
  if (!problems.value) return;
  const within = (offset: number) => Math.min(offset, view.state.doc.length);
  const marks = problems.value.flatMap(({ range, ...problem }) =>
    range ? [{ ...problem, from: within(range.from), to: within(range.to) }] : [],
  );
  const first = marks.find(({ severity }) => severity === "error");
  const effects = first ? [EditorView.scrollIntoView(first.from, { y: "center" })] : [];
  view.dispatch(setDiagnostics(view.state, marks), { effects });
});

effect(() => {
  view.dispatch({ effects: setNotes.of(costs.value ?? []) });
});

export function revealLine(number: number): void {
  const { from, to } = view.state.doc.line(Math.min(number, view.state.doc.lines));
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  view.focus();
}

export function Editor() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => host.current?.append(view.dom), []);
  return <div class="editor" ref={host} />;
}
