// Runs one golden case: optimizes it, executes both versions, and prints the outcome.

import assert from "node:assert/strict";
import { execute } from "./execute.js";
import { optimize } from "./optimize.js";
import { assemble, disassemble } from "./wat.js";

const CODE_SECTION = 10;
const HEADER_BYTES = 8;

const words = (text) => text?.split(/[\s,]+/).filter(Boolean);

/** Splits header lines at the commas that are outside parentheses. */
const items = (lines = []) =>
  lines.flatMap((line) => line.split(/,\s*(?![^(]*\))/)).filter(Boolean);

function parseRun(text) {
  const match = /^(\S+?)\((.*?)\)\s*(?:=\s*(.+)|(traps|throws))?$/.exec(text);
  assert(match, `Cannot read "run: ${text}"`);
  return { text, name: match[1], args: words(match[2]), outcome: match[3] ?? match[4] };
}

function codeSize(binary) {
  let offset = HEADER_BYTES;
  while (offset < binary.length) {
    const id = binary[offset++];
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size |= (binary[offset] & 0x7f) << shift;
      more = binary[offset++] >= 0x80;
    }
    if (id === CODE_SECTION) return size;
    offset += size;
  }
  return 0;
}

/** A module's fields as text, without the indices and labels that would only be noise. */
async function printFields(binary) {
  const text = (await disassemble(binary))
    .replace(/ \(;@?\d+;\)| ;; label = @\d+/g, "")
    .replace(/^( {2}\((?:func|import|tag).*?) \(type \S+?\)/gm, "$1")
    .replace(/\S+ \(;=(.*?);\)/g, "$1")
    .replace(/\n {2}\)$/gm, ")");
  const fields = text.match(/^ {2}\(.*(\n {3}.*)*/gm) ?? [];
  return fields.map((field) => field.replace(/^ {2}/gm, ""));
}

const functionName = (field) => /^\(func \$"?([^\s)"]+)/.exec(field)?.[1];

/** The functions named by `show`; else the case's own functions, and other fields that changed. */
async function shownText({ headers, prelude }, input, output) {
  const after = await printFields(output);
  const names = words(headers.show);
  if (names && headers.show !== "nothing") {
    return after.filter((field) => names.includes(functionName(field))).join("\n");
  }
  const before = new Set(await printFields(input));
  const isOwnFunction = (field) =>
    field.startsWith("(func") && !prelude.includes(`$${functionName(field)}`);
  const isShown = (field) =>
    isOwnFunction(field) || !(before.has(field) || /^\((export|type .*\(func)/.test(field));
  return after.filter(isShown).join("\n");
}

async function checkBehaviour(headers, input, output) {
  const runs = items(headers.run).map(parseRun);
  const [before, after] = await execute([input, output], runs);
  runs.forEach(({ text, outcome }, index) => {
    const actual = before.results[index];
    assert((outcome ?? actual) === actual, `Unoptimized, "${text}" gives ${actual}`);
  });
  if (headers.calls) assert.equal(before.hostCalls.join(", "), items(headers.calls).join(", "));
  if (headers.memory === "ignore") after.memories = before.memories;
  assert.deepEqual(after, before);
}

function checkReport(headers, report) {
  for (const [subject, count] of items(headers.removed).map(words)) {
    assert.equal(`${subject} ${report.removed[subject]}`, `${subject} ${count}`);
  }
  const reasons = report.functions.flatMap(({ remarks }) => remarks.map(({ reason }) => reason));
  for (const text of headers.kept ?? []) {
    const isGiven = reasons.some((reason) => reason.includes(text));
    assert(isGiven, `No reason has "${text}": ${JSON.stringify(reasons)}`);
  }
}

/** Throws if the case fails a check. Returns what its `expect` part should say. */
export async function runGoldenCase(testCase) {
  const { headers, prelude, source } = testCase;
  const input = await assemble(/^\(module/m.test(source) ? source : `${prelude}\n${source}`);
  const { binary: output, report } = await optimize(input, {
    level: headers.level,
    passes: words(headers.passes),
    skip: words(headers.skip),
    debugNames: true,
    stats: headers.kept !== undefined,
    ...JSON.parse(headers.options ?? "{}"),
  });
  await checkBehaviour(headers, input, output);
  checkReport(headers, report);

  const text = await shownText(testCase, input, output);
  for (const part of headers.has ?? []) assert(text.includes(part), `No "${part}" in\n${text}`);
  for (const part of headers.lacks ?? []) assert(!text.includes(part), `"${part}" in\n${text}`);
  if (headers.show === "nothing") return "";
  const lines = text.split("\n").filter(Boolean);
  const summary = `;; expect: code ${codeSize(input)} -> ${codeSize(output)} bytes`;
  return [summary, ...lines.map((line) => `;;   ${line}`)].join("\n");
}
