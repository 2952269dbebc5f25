import { render } from "preact";
import { acceptDrops } from "./drop.js";
import { openFile } from "./state/build.js";
import { readStorage, restoreDraft } from "./state/drafts.js";
import { openAddress } from "./state/link.js";
import "./styles/index.css";
import { Header } from "./views/Header.js";
import { Results } from "./views/Results.js";
import { Source } from "./views/Source.js";
import { Status } from "./views/Status.js";

restoreDraft();

render(
  <>
    <Header />
    <main>
      <Source />
      <Results />
    </main>
    <Status />
  </>,
  document.body,
);

acceptDrops(openFile);
addEventListener("storage", readStorage);
// A page that comes back from the browser's cache has missed those events.
addEventListener("pageshow", readStorage);
addEventListener("hashchange", () => void openAddress());
// asc and Binaryen are a large download, which a visitor who brings a .wasm never needs.
if (location.hash) void openAddress();
