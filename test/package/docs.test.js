// Runs the examples of the user's manual, in order. A block marked `sh` or `js` is run; one with a
// file name after its language is saved under that name.

import fs from "node:fs";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { compileAssemblyScript } from "../harness/index.js";
import { fixture, usePackedProject } from "./project.js";

const PAGES = ["asc", "api", "cli", "passes"].map((name) => `docs/${name}.md`);

const project = usePackedProject();
beforeAll(async () => {
  const source = fixture("main.ts");
  const { binary, sourceMap } = await compileAssemblyScript({ source, flags: ["--sourceMap"] });
  project.write("main.ts", source);
  project.write("in.wasm", binary);
  project.write("in.wasm.map", sourceMap);
});

const RUNNERS = {
  sh: (code) => ["bash", ["-e", "-o", "pipefail", "-c", code.replace(/^npm install .*/gm, "")]],
  js: (code) => [process.execPath, ["--input-type=module", "-e", code]],
};

describe.each(PAGES)("%s", (page) => {
  test("has examples that run", () => {
    const text = fs.readFileSync(root + page, "utf8");
    const blocks = [...text.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm)];
    for (const [, language, file, code] of blocks) {
      if (file) project.write(file, code);
      else if (RUNNERS[language]) {
        const { status, stderr } = project.spawn(...RUNNERS[language](code));
        expect({ code, status, stderr }).toMatchObject({ status: 0 });
      }
    }
    expect(blocks.some(([, language]) => RUNNERS[language])).toBe(true);
  });
});
