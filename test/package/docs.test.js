// Runs the examples of the user's manual. recipes.test.js has those that need other tools.

import fs from "node:fs";
import { beforeAll, test } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { compileAssemblyScript } from "../harness/index.js";
import { runExamples } from "./examples.js";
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

test.each(PAGES)("%s has examples that run", (page) => {
  runExamples(fs.readFileSync(root + page, "utf8"), project.write, project.spawn);
});
