// Reads and rewrites golden files. docs/development.md describes the format.

import fs from "node:fs";
import path from "node:path";
import { root } from "../../scripts/process.js";

export const goldenFolder = path.join(root, "test/golden");

const LIST_HEADERS = ["run", "calls", "removed", "kept", "has", "lacks", "include"];
const SINGLE_HEADERS = ["passes", "level", "skip", "options", "show", "memory"];
const EXPECT = ";; expect:";

/** The golden files whose path contains one of `filters`, or all of them. */
export function findGoldenFiles(filters = []) {
  return fs
    .readdirSync(goldenFolder, { recursive: true })
    .map((name) => path.join(goldenFolder, name))
    .filter((file) => file.endsWith(".wat"))
    .filter(
      (file) =>
        filters.length === 0 ||
        filters.some((filter) => path.relative(root, file).includes(filter)),
    )
    .sort();
}

/** A case starts at an unindented comment that follows a blank line and some code. */
function splitCases(text) {
  const cases = [[]];
  let hasBody = false;
  for (const line of text.trimEnd().split("\n")) {
    if (hasBody && line.startsWith(";;") && cases.at(-1).at(-1) === "") {
      cases.push([]);
      hasBody = false;
    }
    cases.at(-1).push(line);
    hasBody ||= /^(\s*\(|;; shared$)/.test(line);
  }
  return cases;
}

function parseCase(lines) {
  const expectAt = lines.findIndex((line) => line.startsWith(EXPECT));
  const source = (expectAt < 0 ? lines : lines.slice(0, expectAt)).join("\n").trimEnd();
  const expected = expectAt < 0 ? "" : lines.slice(expectAt).join("\n").trimEnd();
  const headers = {};
  for (const [, name, value] of source.matchAll(/^;; (\w+):(.*)$/gm)) {
    if (LIST_HEADERS.includes(name)) (headers[name] ??= []).push(value.trim());
    else if (SINGLE_HEADERS.includes(name)) headers[name] = value.trim();
  }
  // A file's opening comment may stand before its first case.
  const paragraph = source
    .split(/^\s*\(/m)[0]
    .trim()
    .split("\n\n")
    .at(-1);
  const title = paragraph.split("\n")[0].replace(/^;;\s*/, "");
  return { title, source, expected, headers, isShared: /^;; shared$/m.test(source) };
}

/** The blocks of a file. Each case has the code and headers of the shared block before it. */
export function readGoldenFile(file) {
  const include = (name) => fs.readFileSync(path.resolve(path.dirname(file), name), "utf8");
  let shared = { source: "", headers: {} };
  return splitCases(fs.readFileSync(file, "utf8"))
    .map(parseCase)
    .map((block) => {
      if (block.isShared) return (shared = block);
      const headers = { ...shared.headers, ...block.headers };
      const prelude = [...(headers.include ?? []).map(include), shared.source].join("\n");
      return { ...block, headers, prelude };
    });
}

export function writeGoldenFile(file, blocks) {
  const texts = blocks.map(({ source, expected }) => `${source}\n${expected}`.trimEnd());
  fs.writeFileSync(file, `${texts.join("\n\n")}\n`);
}
