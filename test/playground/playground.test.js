// One file, so that all flows share one build of the site and one Chromium.

import { describe } from "@jest/globals";
import { chromiumPath, firefoxPath } from "../harness/browser.js";
import { drafts } from "./flows/drafts.js";
import { editing } from "./flows/editing.js";
import { files } from "./flows/files.js";
import { inFirefox } from "./flows/firefox.js";
import { links } from "./flows/links.js";
import { mainFlow } from "./flows/main.js";
import { running } from "./flows/running.js";
import { useBrowser, useSite } from "./site.js";

const describeWith = (browserPath) => (browserPath || process.env.CI ? describe : describe.skip);

describeWith(chromiumPath)("the playground", () => {
  const site = useSite();

  describe("in Chromium", () => {
    const useTab = useBrowser(site);

    describe("with source", () => {
      const step = useTab();
      mainFlow(step);
      editing(step);
      running(step);
    });
    describe("with files", () => files(useTab));
    describe("with drafts", () => drafts(useTab));
    describe("with links", () => links(useTab));
  });

  describeWith(firefoxPath)("in Firefox", () => inFirefox(site));
});
