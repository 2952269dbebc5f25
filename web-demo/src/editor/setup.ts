// CodeMirror's extensions. The colours are in editor.css.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { wast } from "@codemirror/lang-wast";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Draft } from "../model.js";
import { notes } from "./notes.js";

export const languageSupport = (language: Draft["language"]) =>
  language === "wat" ? wast() : javascript({ typescript: true });

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export function editorSetup(onEdit: (source: string) => void, onSubmit: () => void): Extension {
  const submit = () => {
    onSubmit();
    return true;
  };
  return [
    [lintGutter(), lineNumbers(), highlightActiveLine(), notes],
    [history(), indentOnInput(), bracketMatching(), syntaxHighlighting(classHighlighter)],
    keymap.of([
      { key: "Mod-Enter", run: submit },
      ...defaultKeymap,
      ...historyKeymap,
      ...lintKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onEdit(state.doc.toString());
    }),
  ];
}
