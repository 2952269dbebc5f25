import { useRef } from "preact/hooks";
import { Icon } from "../parts/Icon.js";
import { openFile } from "../state/build.js";
import { share } from "../state/link.js";
import { currentBuild, openedFile } from "../state/store.js";

const DOWNLOAD_LIFETIME_MS = 60_000;

function download(): void {
  if (!currentBuild.value) return;
  const { recipe, variant } = currentBuild.value;
  const stem = recipe.file?.name.replace(/\.\w+$/, "") ?? "main";
  const href = URL.createObjectURL(new Blob([variant.binary], { type: "application/wasm" }));
  Object.assign(document.createElement("a"), { href, download: `${stem}.opt.wasm` }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, DOWNLOAD_LIFETIME_MS);
}

function openChosenFile(input: HTMLInputElement): void {
  const file = input.files?.[0];
  if (file) openFile(file);
  // Choosing the same file again must count as a change.
  input.value = "";
}

export function Header() {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <header class="masthead">
      <img src="./icon.svg" alt="" width={28} height={28} />
      <h1>
        Whittle <span>playground</span>
      </h1>
      <input
        ref={chooser}
        type="file"
        accept=".wasm,.wat"
        hidden
        onChange={(event) => {
          openChosenFile(event.currentTarget);
        }}
      />
      <button onClick={() => chooser.current?.click()}>
        <Icon name="open" /> <span>Open .wasm or .wat</span>
      </button>
      <button disabled={!currentBuild.value} onClick={download}>
        <Icon name="download" /> <span>Download</span>
      </button>
      <button disabled={openedFile.value !== undefined} onClick={() => void share()}>
        <Icon name="link" /> <span>Share</span>
      </button>
    </header>
  );
}
