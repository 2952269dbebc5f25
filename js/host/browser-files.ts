// Fetches the package's .wasm files.

import { missingFile } from "../error.js";

// A classic script has no `import.meta`, and can learn its address only while it first runs.
const script = typeof document === "undefined" ? null : document.currentScript;
const classicUrl = script && "src" in script ? script.src : "";

function urlOf(name: string, locate: () => URL): URL {
  try {
    return locate();
  } catch {
    return new URL(name, classicUrl || location.href);
  }
}

/** `locate` spells the file's URL out in the form that bundlers look for. */
export async function download(name: string, locate: () => URL): Promise<Uint8Array<ArrayBuffer>> {
  const url = urlOf(name, locate);
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    // Many servers answer every unknown path with their home page.
    if (bytes[0] !== 0) throw new Error("the reply is not WebAssembly");
    return bytes;
  } catch (cause) {
    throw missingFile(name, url.href, cause);
  }
}
