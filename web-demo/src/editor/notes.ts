// Tags at the ends of lines, for the costs that stayed there.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Place } from "../state/reasons.js";

class Note extends WidgetType {
  constructor(private readonly place: Place) {
    super();
  }

  toDOM(): HTMLElement {
    const { remarks } = this.place;
    return Object.assign(document.createElement("span"), {
      className: "tag note",
      textContent: [...new Set(remarks.map(({ subject }) => subject))].join(", "),
      title: remarks.map(({ subject, reason }) => `${subject} kept: ${reason}`).join("\n"),
    });
  }
}

function decorate(doc: Text, places: Place[]): DecorationSet {
  const ranges = places.flatMap((place) => {
    if (!place.line || place.line > doc.lines) return [];
    return Decoration.widget({ widget: new Note(place), side: 1 }).range(doc.line(place.line).to);
  });
  return Decoration.set(ranges, true);
}

export const setNotes = StateEffect.define<Place[]>();

export const notes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, newDoc, changes }) {
    const effect = effects.find((each) => each.is(setNotes));
    return effect ? decorate(newDoc, effect.value) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
