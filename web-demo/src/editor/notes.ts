// Tags at the ends of lines, for the costs that stayed there and have a remedy.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Cost } from "whittle-wasm";
import { SOURCE_NAME } from "../model.js";

class Note extends WidgetType {
  constructor(private readonly cost: Cost) {
    super();
  }

  toDOM(): HTMLElement {
    const { subject, reason, advice } = this.cost;
    return Object.assign(document.createElement("span"), {
      className: "tag note",
      textContent: subject,
      title: [reason, advice].join("\n"),
    });
  }
}

function decorate(doc: Text, costs: Cost[]): DecorationSet {
  const ranges = costs.flatMap((cost) => {
    const { location, advice } = cost;
    if (!advice || location?.source !== SOURCE_NAME || location.line > doc.lines) return [];
    return Decoration.widget({ widget: new Note(cost), side: 1 }).range(doc.line(location.line).to);
  });
  return Decoration.set(ranges, true);
}

export const setNotes = StateEffect.define<Cost[]>();

export const notes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, newDoc, changes }) {
    const effect = effects.find((each) => each.is(setNotes));
    return effect ? decorate(newDoc, effect.value) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
