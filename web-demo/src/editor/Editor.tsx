import { setDiagnostics } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { rebuild } from "../state/build.js";
import { places } from "../state/reasons.js";
import { analysis, draft, editDraft, problems } from "../state/store.js";
import { setNotes } from "./notes.js";
import { editorSetup, languageSupport } from "./setup.js";

const source = computed(() => draft.value.source);
const language = computed(() => draft.value.language);
const languageSlot = new Compartment();

const onEdit = (text: string) => {
  if (text !== source.peek()) editDraft({ source: text });
};

// There is one editor for the life of the page, so it keeps its history while a file is open.
const view = new EditorView({
  doc: source.value,
  extensions: [editorSetup(onEdit, () => void rebuild()), languageSlot.of([])],
});

effect(() => {
  if (source.value === view.state.doc.toString()) return;
  const changes = { from: 0, to: view.state.doc.length, insert: source.value };
  view.dispatch({ changes, effects: setNotes.of([]) }, setDiagnostics(view.state, []));
});

effect(() => {
  view.dispatch({ effects: languageSlot.reconfigure(languageSupport(language.value)) });
});

effect(() => {
  const within = (offset: number) => Math.min(offset, view.state.doc.length);
  const marks = problems.value.map((it) => ({ ...it, from: within(it.from), to: within(it.to) }));
  view.dispatch(setDiagnostics(view.state, marks));
});

effect(() => {
  const isCurrent = analysis.value?.of.draft.source === source.peek();
  view.dispatch({ effects: setNotes.of(isCurrent ? places.value : []) });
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
