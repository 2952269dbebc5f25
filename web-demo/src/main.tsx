import { render } from "preact";
import { acceptDrops } from "./drop.js";
import { openFile } from "./state/build.js";
import { openAddress } from "./state/link.js";
import "./styles/index.css";
import { Header } from "./views/Header.js";
import { Results } from "./views/Results.js";
import { Source } from "./views/Source.js";
import { Status } from "./views/Status.js";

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

acceptDrops((file) => void openFile(file));
addEventListener("hashchange", () => void openAddress());
// asc and Binaryen are a large download, which a visitor who brings a .wasm never needs.
if (location.hash) void openAddress();
