// The fragment of a share link. docs/playground.md states the format. Links live for ever, so a
// change of meaning needs a new version, beside a reader for each older one.

import type { Draft } from "../model.js";
import { readDraft } from "./draft-fields.js";

// The versions differ in their compression. gzip ends in a CRC-32, which the browser checks.
const COMPRESSIONS = new Map<string, CompressionFormat>([
  ["1", "deflate-raw"],
  ["2", "gzip"],
]);
const MAX_JSON_BYTES = 1_000_000;
const TOO_LONG = "The source is too long for a link.";
const DAMAGED = "This link is damaged. Was it copied whole?";

function toBase64Url(bytes: Uint8Array): string {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string) {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(characters, (character) => character.charCodeAt(0));
}

/** Stops at the limit, because a short link can inflate a thousandfold. */
async function inflate(payload: string, format: CompressionFormat): Promise<string> {
  const deflated = new Blob([fromBase64Url(payload)]).stream();
  const reader = deflated.pipeThrough(new DecompressionStream(format)).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_JSON_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks).text();
    chunks.push(value);
    size += value.length;
  }
  throw new Error(TOO_LONG);
}

export async function encodeFragment(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]);
  if (json.size > MAX_JSON_BYTES) throw new Error(TOO_LONG);
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("gzip")));
  return `#v2=${toBase64Url(new Uint8Array(await deflated.arrayBuffer()))}`;
}

export async function decodeFragment(fragment: string): Promise<Draft> {
  // Mail and chat programs may escape the equals sign.
  const [, version = "", payload = ""] = /^#v(\d+)(?:=|%3D)(.*)$/i.exec(fragment) ?? [];
  const format = COMPRESSIONS.get(version);
  if (version && !format) throw new Error("This link was made by a newer playground.");
  if (!format) throw new Error(DAMAGED);
  try {
    const json = await inflate(decodeURIComponent(payload), format);
    return readDraft(JSON.parse(json) as Record<string, unknown>);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}
