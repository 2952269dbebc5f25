// Keeps the address and the draft in step: the address holds a link only while the page shows it.

import { effect } from "@preact/signals";
import { messageOf } from "../format.js";
import type { Draft } from "../model.js";
import { decodeFragment, encodeFragment } from "../saving/link-format.js";
import { rebuild } from "./build.js";
import { drafts, openDraft } from "./drafts.js";
import { draft, notice } from "./store.js";

let linked: Draft | undefined;

// A reload then finds the newer work, and Back finds the link.
effect(() => {
  if (draft.value === linked || !linked) return;
  linked = undefined;
  history.pushState(null, "", location.pathname + location.search);
});

/** Compiles and optimizes what the address holds. The program itself is not run. */
export async function openAddress(): Promise<void> {
  const { hash } = location;
  linked = undefined;
  try {
    // Going back from a link leads to the visitor's own work.
    const wanted = hash ? await decodeFragment(hash) : drafts.value[0]?.draft;
    if (!wanted || location.hash !== hash) return;
    openDraft(wanted);
    if (hash) linked = draft.value;
    void rebuild();
  } catch (error) {
    notice.value = { kind: "error", text: messageOf(error) };
  }
}

async function copyAddress(): Promise<string> {
  try {
    await navigator.clipboard.writeText(location.href);
    return "Link copied. It holds the source and the options.";
  } catch {
    return "The link is in the address bar.";
  }
}

export async function share(): Promise<void> {
  try {
    const shared = draft.value;
    history.replaceState(null, "", await encodeFragment(shared));
    linked = shared;
    notice.value = { kind: "info", text: await copyAddress() };
  } catch (error) {
    notice.value = { kind: "error", text: messageOf(error) };
  }
}
