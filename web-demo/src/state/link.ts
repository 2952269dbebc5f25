import { messageOf } from "../format.js";
import { decodeFragment, encodeFragment } from "../share.js";
import { showSource } from "./build.js";
import { draft, notice } from "./store.js";

/** Compiles and optimizes what the address holds. The program itself is not run. */
export async function openAddress(): Promise<void> {
  try {
    showSource(await decodeFragment(location.hash));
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
    history.replaceState(null, "", await encodeFragment(draft.value));
    notice.value = { kind: "info", text: await copyAddress() };
  } catch (error) {
    notice.value = { kind: "error", text: messageOf(error) };
  }
}
