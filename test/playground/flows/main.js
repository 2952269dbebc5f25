// What a new visitor does first.

import { expect } from "@jest/globals";

export function mainFlow(step) {
  step("compares three builds, and finds that their results agree", async (tab) => {
    await tab.build(() => tab.press("Try it"));
    const labels = ["Unoptimized", "asc -O3", "Whittle -O3"];
    const sizes = await tab.bars("Size");
    expect(Object.keys(sizes)).toEqual(labels);
    expect(new Set(Object.values(sizes)).size).toBe(3);
    expect(Object.keys(await tab.bars("Gzipped"))).toEqual(labels);
    expect(Object.keys(await tab.bars("Optimizing time"))).toEqual(labels.slice(1));

    await tab.see("run(rounds: i32): i32");
    expect(await tab.run("0")).toBe(`Results agree: run(0) = ${((4095 * 4096 * 8191) / 6) | 0}`);
    expect(Object.values(await tab.bars("Run time")).join()).toMatch(/ms,.*ms,.*ms/);
  });

  step("shows a function before and after", async (tab) => {
    await tab.show("Functions");
    await tab.role("searchbox", "Filter functions").fill("main/run");
    await tab.page.getByTitle("main/run", { exact: true }).first().click();
    const code = await tab.drawn("Code");
    expect((await code.locator("del").allTextContents()).join()).toContain("call $main/sum");
    expect(await code.locator("ins").count()).toBeGreaterThan(0);
  });

  step("steps through the passes, of which none only renumbers", async (tab) => {
    await tab.show("Passes");
    await tab.role("heading", "read").waitFor();
    const last = Number(await tab.role("slider", "Step").getAttribute("max"));
    const passes = [];
    for (let index = 1; index <= last; index++) {
      await tab.role("slider", "Step").press("ArrowRight");
      passes.push(await tab.page.locator(".step h3").textContent());
      // It follows a renumbering, which a dump could credit to it.
      if (passes.at(-1) !== "fold-globals") continue;
      const code = await tab.drawn("Code");
      const withoutNumbers = async (side) =>
        (await code.locator(side).allTextContents()).join().replace(/\bv\d+/g, "v");
      expect(await withoutNumbers("ins")).not.toBe(await withoutNumbers("del"));
    }
    expect(passes).toEqual(expect.arrayContaining(["build-ssa", "inline", "lower"]));
    expect(passes).not.toContain("renumber");
  });

  step("draws the control-flow graph, with its loops", async (tab) => {
    await tab.show("Graph");
    await tab.role("slider", "Step").press("Home");
    await tab.role("heading", "build-ssa").waitFor();
    const graph = await tab.drawn("Control-flow graph");
    expect(await graph.locator(".block header").first().textContent()).toMatch(/^b0/);
    expect(await graph.locator(".edge.back").count()).toBeGreaterThan(0);
  });

  step("gives reasons beside the visitor's own lines", async (tab) => {
    await tab.build(() => tab.choose("Strings"));
    const tagged = tab.page.locator(".cm-line:has(.note)");
    expect(await tagged.first().textContent()).toMatch(/word \+= .*allocation$/);
    await tab.show("Reasons");
    await tab.see("Joining strings makes a new string.");
    await tab.press("Line 9");
    expect(await tab.page.evaluate(() => getSelection().toString())).toContain("word += ");
  });

  step("follows a function that Whittle made", async (tab) => {
    await tab.show("Functions");
    await tab.page.locator(".function", { hasText: "new →" }).first().click();
    await tab.show("Graph");
    expect(await (await tab.drawn("Control-flow graph")).locator(".block").count()).toBeGreaterThan(
      0,
    );
    await tab.show("Compare");
  });
}
