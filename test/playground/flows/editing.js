import { expect } from "@jest/globals";
import { WAT } from "../site.js";

export function editing(step) {
  step("switches a pass off with those that need it, and on again", async (tab) => {
    const sizeAfter = async (action) => {
      await tab.build(action);
      await tab.show("Compare");
      return (await tab.bars("Size"))["Whittle -O3"];
    };
    const size = await sizeAfter(() => tab.choose("Vector temporaries"));
    expect(await tab.role("region", "Removed").textContent()).toMatch(/\d+ allocations/);
    await tab.show("Passes");
    await tab.build(() => tab.role("switch", "find-class-layouts").uncheck());
    expect(await tab.role("switch", "replace-objects").isChecked()).toBe(false);
    expect(await tab.role("switch", "inline").isChecked()).toBe(true);
    expect(await sizeAfter(() => undefined)).not.toBe(size);
    expect(await sizeAfter(() => tab.press("Restore 1 skipped pass"))).toBe(size);
  });

  step("neither runs nor saves a result after an edit or a failed compile", async (tab) => {
    expect(await tab.run("1")).toContain("Results agree");
    await tab.type(`export function run(): i32 {${"\n".repeat(90)}  return missing;\n}`);
    await tab.expectOutOfDate();
    expect(await tab.page.getByText("Results agree:").count()).toBe(0);
    await tab.page.keyboard.press("Control+Home");
    await tab.page.keyboard.press("Control+Enter");
    expect(await tab.problems()).toContain("Line 91 Cannot find name 'missing'.");
    await tab.expectOutOfDate();
  });

  step("scrolls to an error that is off the screen", async (tab) => {
    const mark = tab.page.locator(".cm-lintRange-error");
    expect(await mark.textContent()).toBe("missing");
    const [box, editor] = [
      await mark.boundingBox(),
      await tab.page.locator(".editor").boundingBox(),
    ];
    expect(box.y).toBeLessThan(editor.y + editor.height);
  });

  step("lists an error in the library with its place, and marks no line", async (tab) => {
    await tab.type("class A {}\nexport function run(): string { return [new A()].join(); }");
    await tab.press("Optimize");
    expect(await tab.problems()).toMatch(/in the library, at ~lib\/.*\.ts:\d+/);
    expect(await tab.problems()).not.toContain("Line 1 ");
  });

  step("removes reference counts from text", async (tab) => {
    await tab.build(() => tab.choose("Reference counting (.wat)"));
    expect(await tab.role("region", "Removed").textContent()).toMatch(/\d+ retain/);
    expect(await tab.run("1000")).toContain("Results agree");
  });

  step("marks a mistake in text on its line", async (tab) => {
    await tab.type("(module\n  (func\n    i32.nonsense))", WAT);
    await tab.press("Optimize");
    expect(await tab.problems()).toContain("Line 3");
    const line = tab.page.locator(".cm-line:has(.cm-lintRange-error)");
    expect(await line.textContent()).toContain("nonsense");
  });

  for (const example of ["Bytecode interpreter", "Recursion and short loops"]) {
    step(`runs the example "${example}"`, async (tab) => {
      await tab.build(() => tab.choose(example));
      expect(await tab.run("100")).toMatch(/^Results agree: run\(100\) = -?\d+$/);
    });
  }
}
