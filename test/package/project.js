// A user's project outside the checkout, with the packed package installed in it.

import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll } from "@jest/globals";
import { root } from "../../scripts/process.js";
import { outputOf, spawn, temporaryFolder } from "../harness/processes.js";

// Linked from the checkout, as installing them for each test file would take minutes.
const LINKED = ["assemblyscript", "json-as", "xjb-as", "@assemblyscript/wasi-shim"];

export const fixture = (name) =>
  fs.readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

function install(project) {
  const packing = ["pack", "--ignore-scripts", "--silent", "--pack-destination", project.folder];
  const tarball = outputOf("npm", packing).trim();
  project.write("package.json", '{ "type": "module" }');
  outputOf("npm", ["install", "--offline", `./${tarball}`], {
    cwd: project.folder,
  });

  for (const name of LINKED)
    project.link(path.join(root, "node_modules", name), `node_modules/${name}`);
  project.link("../assemblyscript/bin/asc.js", "node_modules/.bin/asc");
}

/** Sets a project up before the tests of the calling file, and removes it after them. */
export function usePackedProject() {
  const project = {
    folder: "",
    path: (name) => path.resolve(project.folder, name),
    read: (name) => fs.readFileSync(project.path(name)),
    exists: (name) => fs.existsSync(project.path(name)),
    create(name) {
      fs.mkdirSync(path.dirname(project.path(name)), { recursive: true });
      return project.path(name);
    },
    write: (name, contents) => fs.writeFileSync(project.create(name), contents),
    link: (target, name) => fs.symlinkSync(target, project.create(name)),
    spawn: (command, args, options) => spawn(command, args, { cwd: project.folder, ...options }),
    /** Runs a fixture in a process of its own, which must end by itself. Parses what it prints. */
    runFixture(name, ...nodeFlags) {
      project.write(name, fixture(name));
      return JSON.parse(outputOf(process.execPath, [...nodeFlags, name], { cwd: project.folder }));
    },
  };
  beforeAll(() => {
    project.folder = temporaryFolder();
    install(project);
  });
  afterAll(() => fs.rmSync(project.folder, { recursive: true }));
  return project;
}
