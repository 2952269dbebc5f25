// A draft as JSON, which links and the browser's storage both hold. docs/playground.md lists the
// fields.

import { type Draft, LANGUAGES, LEVELS, RUNTIMES } from "../model.js";

const isText = (value: unknown) => typeof value === "string";

/** Throws unless the fields make a draft. It ignores those that it does not know. */
export function readDraft(fields: Record<string, unknown>): Draft {
  const { source, skip = [], simd = false, entry = "", args = "" } = fields;
  const language = LANGUAGES.find((known) => known === fields.language);
  const level = LEVELS.find((known) => known === (fields.level ?? "O3"));
  const runtime = RUNTIMES.find((known) => known === (fields.runtime ?? "incremental"));
  const hasTexts = isText(source) && isText(entry) && isText(args);
  const hasOptions = Array.isArray(skip) && skip.every(isText) && typeof simd === "boolean";
  if (!language || !level || !runtime || !hasTexts || !hasOptions) {
    throw new Error("A field is missing, or has the wrong type.");
  }
  // The editor has one kind of line end, and a compiler's offsets must fit its text.
  const text = source.replace(/\r\n?/g, "\n");
  return { language, source: text, level, skip, runtime, simd, entry, args };
}
