// Runs the examples of the user's manual.

import { expect } from "@jest/globals";

const RUNNERS = {
  sh: (code) => ["bash", ["-e", "-o", "pipefail", "-c", code.replace(/^npm install .*/gm, "")]],
  js: (code) => [process.execPath, ["--input-type=module", "-e", code]],
};

/**
 * Runs each block of `text` that is marked `sh` or `js`, in order, and returns their results. One
 * with a file name after its language goes to `save` instead.
 */
export function runExamples(text, save, spawn) {
  const results = [];
  for (const [, language, file, code] of text.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm)) {
    if (file) save(file, code);
    else if (RUNNERS[language]) {
      const { status, stdout, stderr } = spawn(...RUNNERS[language](code));
      expect({ code, status, stdout, stderr }).toMatchObject({ status: 0 });
      results.push({ stdout, stderr });
    }
  }
  expect(results).not.toEqual([]);
  return results;
}
