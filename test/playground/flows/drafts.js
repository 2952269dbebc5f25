import fs from "node:fs";
import { expect } from "@jest/globals";
import { root } from "../../../scripts/process.js";
import { expectSampleOptions } from "./links.js";
import { linkTo, WAT } from "../site.js";

// What a browser held under the first format. It must open in every later release, so never edit it.
const STORAGE_V1 = JSON.parse(fs.readFileSync(`${root}test/playground/storage-v1.json`, "utf8"));

// Text needs no asc, which keeps these quick.
const program = (name) => `;; ${name}\n(module)`;

export function drafts(useTab) {
  const step = useTab();

  step("opens a draft that was stored in version 1, and leaves a newer one alone", async (tab) => {
    const stored = { ...STORAGE_V1, "whittle.draft.new": { version: 2, text: "future" } };
    await tab.page.evaluate((items) => {
      for (const [key, item] of Object.entries(items)) localStorage[key] = JSON.stringify(item);
    }, stored);
    await tab.page.reload();
    await expectSampleOptions(tab);
    expect(await tab.drafts()).toEqual(["Größe"]);
    await tab.type(program("First"), WAT);
    expect(await tab.page.evaluate(() => localStorage["whittle.draft.new"])).toContain("future");
  });

  step("keeps the text and the options over a reload", async (tab) => {
    await tab.role("radio", "O2").check();
    await tab.page.reload();
    expect(await tab.source()).toBe(program("First"));
    expect(await tab.role("radio", "O2").isChecked()).toBe(true);
  });

  step("starts another draft when an example is edited, which Undo cannot mix up", async (tab) => {
    await tab.choose("Reference counting (.wat)");
    await tab.see("Before 0.18");
    await tab.type(program("Second"));
    expect(await tab.drafts()).toEqual(["Second", "First"]);
    await tab.role("combobox", "Program").selectOption("1407-52");
    await tab.role("textbox", "Source").press("Control+z");
    expect(await tab.source()).toBe(program("First"));
  });

  step("keeps a draft when a link opens, and returns to it on Back", async (tab) => {
    await tab.type(program("First again"));
    await tab.follow(linkTo({ language: "wat", source: program("Linked") }));
    await tab.see(";; Linked");
    await tab.page.goBack();
    await tab.see(";; First again");
  });

  step("keeps the edits of a link over a reload, and the link in the history", async (tab) => {
    await tab.page.goForward();
    await tab.see(";; Linked");
    await tab.type(program("Edited"));
    await tab.page.waitForURL(tab.home);
    await tab.page.reload();
    expect(await tab.source()).toBe(program("Edited"));
    await tab.page.goBack();
    await tab.see(";; Linked");
    expect(await tab.drafts()).toEqual(["Edited", "First again", "Second"]);
  });

  step("keeps both texts when two tabs edit one draft", async (tab) => {
    await tab.role("combobox", "Program").selectOption("1407-52");
    const other = await tab.openAnother();
    await other.type(program("There"));
    await tab.page.locator("option", { hasText: "There" }).waitFor({ state: "attached" });
    await tab.type(program("Here"));
    await other.page.close();
    await tab.page.reload();
    expect(await tab.drafts()).toEqual(["Here", "There", "Edited", "Second"]);
  });

  step("deletes a draft when asked to", async (tab) => {
    tab.page.once("dialog", (dialog) => dialog.accept());
    await tab.press("Delete this draft");
    await tab.see(";; There");
    await tab.page.reload();
    expect(await tab.drafts()).toEqual(["There", "Edited", "Second"]);
  });

  step("says so when storage is full, and keeps the draft in the picker", async (tab) => {
    await tab.page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await tab.type(program("Unsaved"));
    expect(await tab.alert()).toContain("storage is full");
    await tab.choose("Reference counting (.wat)");
    expect(await tab.drafts()).toContain("Unsaved");
  });
}
