// The fragment of a share link. docs/playground.md states the format. Links live for ever, so a
// change of meaning needs a new version, beside a reader for each older one.

import { type Draft, LANGUAGES, LEVELS } from "./model.js";

const MAX_JSON_BYTES = 1_000_000;
const TOO_LONG = "The source is too long for a link.";

function toBase64Url(bytes: Uint8Array): string {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string) {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(characters, (character) => character.charCodeAt(0));
}

/** Stops at the limit, because a short link can inflate a thousandfold. */
function inflate(payload: string): ReadableStream {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_JSON_BYTES) throw new Error(TOO_LONG);
      output.enqueue(chunk);
    },
  });
  const deflated = new Blob([fromBase64Url(payload)]).stream();
  return deflated.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit);
}

const isText = (value: unknown) => typeof value === "string";

function readVersion1(fields: Record<string, unknown>): Draft {
  const { source, skip = [], entry = "", args = "" } = fields;
  const language = LANGUAGES.find((known) => known === fields.language);
  const level = LEVELS.find((known) => known === (fields.level ?? "O3"));
  const hasTexts = isText(source) && isText(entry) && isText(args);
  if (!language || !level || !hasTexts || !Array.isArray(skip) || !skip.every(isText)) {
    throw new Error("A field is missing, or has the wrong type.");
  }
  return { language, source, level, skip, entry, args };
}

export async function encodeFragment(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]);
  if (json.size > MAX_JSON_BYTES) throw new Error(TOO_LONG);
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw")));
  return `#v1=${toBase64Url(new Uint8Array(await deflated.arrayBuffer()))}`;
}

/** Undefined for a fragment that is not a share link. */
export async function decodeFragment(fragment: string): Promise<Draft | undefined> {
  const [, version, payload] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (payload === undefined) return undefined;
  if (version !== "1") throw new Error("This link was made by a newer playground.");
  try {
    return readVersion1((await new Response(inflate(payload)).json()) as Record<string, unknown>);
  } catch (cause) {
    throw new Error("This link is damaged. Was it copied whole?", { cause });
  }
}
