import fs from "node:fs";
import { expect } from "@jest/globals";
import { root } from "../../../scripts/process.js";
import { linkTo, WAT } from "../site.js";

// Each was made for the release that brought its version. They must open in every later one, so
// never regenerate them.
const [LINK_V1, LINK_V2] = [1, 2].map((version) =>
  fs.readFileSync(`${root}test/playground/link-v${version}.txt`, "utf8").trim(),
);

/** The link of version 2 and the stored draft of version 1 hold one program, with no default. */
export async function expectSampleOptions(tab) {
  await tab.see("i32x4");
  expect(await tab.source()).toMatch(/^\/\/ Größe\n[^]*\* 3;\n}\n$/);
  expect(await tab.role("radio", "O3s").isChecked()).toBe(true);
  expect(await tab.role("combobox", "Runtime").inputValue()).toBe("stub");
  expect(await tab.role("switch", "SIMD").isChecked()).toBe(true);
  await tab.see("Restore 1 skipped pass");
}

export function links(useTab) {
  const step = useTab(LINK_V1, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });

  step("opens a link of version 1, and runs it only when asked", async (tab) => {
    await tab.role("region", "Size").waitFor();
    await tab.ready();
    expect(await tab.source()).toBe(`;; Größe
(module
  (func (export "other"))
  (func (export "triple") (param i32) (result i32)
    (i32.mul (local.get 0) (i32.const 3))))`);
    expect(await tab.role("radio", "Oz").isChecked()).toBe(true);
    expect(tab.requested.join()).not.toContain("runner");
    expect(await tab.run()).toBe("Results agree: triple(14) = 42");
    expect(tab.requested.join()).toContain("runner");
    await tab.show("Passes");
    expect(await tab.role("switch", "inline").isChecked()).toBe(false);
    await tab.show("Compare");
  });

  step("is dark if the visitor prefers that", async (tab) => {
    const page = () => getComputedStyle(document.documentElement).backgroundColor;
    expect(await tab.page.evaluate(page)).toBe("rgb(18, 17, 16)");
  });

  step("opens a link of version 2, with its runtime and SIMD", async (tab) => {
    await tab.follow(LINK_V2);
    await expectSampleOptions(tab);
    await tab.ready();
    expect(await tab.run()).toBe("Results agree: lanes(14) = 42");
  });

  step("opens a link whose equals sign was escaped", async (tab) => {
    await tab.follow(LINK_V1.replace("=", "%3D"));
    await tab.see(";; Größe");
  });

  step("makes a link that restores the source and the options", async (tab) => {
    const source = '(module (func (export "é")))';
    await tab.type(source, WAT);
    await tab.build(() => tab.role("radio", "O2").check());
    await tab.press("Share");
    await tab.see(/^Link copied|^The link is/);
    const { hash } = new URL(tab.page.url());
    expect(hash).toMatch(/^#v2=/);

    await tab.follow(linkTo({ language: "wat", source: "(module\r\n)" }));
    await tab.page.locator(".cm-line", { hasText: /^\(module$/ }).waitFor();
    await tab.follow(hash);
    await tab.page.locator(".cm-line", { hasText: source }).waitFor();
    expect(await tab.role("radio", "O2").isChecked()).toBe(true);
  });

  step("explains links that it cannot read, and keeps the editor's text", async (tab) => {
    const source = await tab.source();
    // Uncompressed, so that only the checksum can tell that a character of the source is wrong.
    const plain = linkTo({ language: "wat", source: "a".repeat(30) }, { level: 0 });
    const unreadable = [
      ["#v3=abc", "newer playground"],
      [plain.replace("YWFhYWFh", "YWFhYWFi"), "damaged"],
      [LINK_V2.slice(0, -4), "damaged"],
      [LINK_V1.slice(0, -20), "damaged"],
      [LINK_V2.replace("v", "w"), "damaged"],
      [linkTo({ language: "wat", source: 7 }), "damaged"],
      [linkTo({ language: "wat", source: " ".repeat(2e6) }), "damaged"],
    ];
    for (const [fragment, message] of unreadable) {
      await tab.follow(fragment);
      expect(await tab.alert()).toContain(message);
      await tab.press("Dismiss");
    }
    expect(await tab.source()).toBe(source);
  });
}
