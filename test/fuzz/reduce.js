// Shrinks a failing trial for as long as it fails in the same way: first its passes and calls, then
// its text, by lines. A candidate that is invalid or hangs is simply rejected.

import { assemble, disassemble, execute } from "../harness/index.js";
import { findFault } from "./check.js";

const CANDIDATE_TIMEOUT_MS = 300;
const MAX_WINDOW_LINES = 4;
const REPLACEMENTS = ["", "unreachable", "drop", "i32.const 0", "i32.const 1", "i64.const 0"];

const indentOf = (line) => line.search(/\S/);
const opensBlock = (line) => /^\s*(block|loop|if|try|try_table)\b/.test(line);
const continuesBlock = (line) => /^\s*(else|catch|catch_all)\b/.test(line);
const closesBlock = (line) => /^\s*(end|delegate|\))/.test(line);

/** The line after the item that starts at `start`: an instruction, a whole block or a field. */
function endOfItem(lines, start) {
  const indent = indentOf(lines[start]);
  let end = start + 1;
  while (end < lines.length && indentOf(lines[end]) > indent) end++;
  if (end === start + 1 && !opensBlock(lines[start])) return end;
  return continuesBlock(lines[end] ?? "") ? endOfItem(lines, end) : end + 1;
}

/** Where each run of whole items from `start` ends, shortest first. */
function runEnds(lines, start) {
  const ends = [];
  const isItem = (line) => line !== undefined && !closesBlock(line) && !continuesBlock(line);
  for (let end = start; isItem(lines[end]);) ends.push((end = endOfItem(lines, end)));
  return ends;
}

/** Shorter texts that differ from `lines` at `start`, boldest first. */
function* editsAt(lines, start) {
  const ends = runEnds(lines, start);
  const isField = lines[start].trimStart().startsWith("(");
  const margin = " ".repeat(indentOf(lines[start]));
  const tried = ends.filter((_, i) => i < MAX_WINDOW_LINES || i % 3 === 0 || i >= ends.length - 3);
  for (const end of isField ? ends.slice(0, 1) : tried.toReversed()) {
    const isShort = ends.indexOf(end) < MAX_WINDOW_LINES;
    const count = isField || end === start + 1 ? 1 : isShort ? Infinity : 2;
    for (const text of REPLACEMENTS.slice(0, count)) {
      yield lines.toSpliced(start, end - start, ...(text ? [margin + text] : []));
    }
  }
  if (opensBlock(lines[start])) {
    const inner = lines.slice(start + 1, ends[0] - 1).map((line) => line.slice(2));
    yield lines.toSpliced(start, ends[0] - start, ...inner);
  }
}

class Reducer {
  constructor(trial, gist, deadline) {
    Object.assign(this, { trial, gist, deadline });
  }

  hasTime = () => Date.now() < this.deadline;

  async accepts(change) {
    const candidate = { ...this.trial, ...change, timeoutMs: CANDIDATE_TIMEOUT_MS };
    const isKept = this.hasTime() && (await findFault(candidate))?.gist === this.gist;
    if (isKept) this.trial = candidate;
    return isKept;
  }

  async acceptsText(lines) {
    try {
      const binary = await assemble(lines.join("\n"));
      if (!WebAssembly.validate(binary)) return false;
      await execute([binary], this.trial.calls, CANDIDATE_TIMEOUT_MS);
      return await this.accepts({ binary });
    } catch {
      return false;
    }
  }

  async dropItems(current, toChange) {
    for (let index = current().length - 1; index >= 0; index--) {
      await this.accepts(toChange(current().toSpliced(index, 1)));
    }
  }

  async reduceOptions(passNames) {
    const withOptions = (change) => ({ options: { ...this.trial.options, ...change } });
    if (this.trial.options.passes) {
      await this.dropItems(
        () => this.trial.options.passes,
        (passes) => withOptions({ passes }),
      );
      return;
    }
    for (const name of passNames) {
      await this.accepts(withOptions({ skip: [...new Set(this.trial.options.skip).add(name)] }));
    }
  }

  async reduceText(text) {
    let lines = text.trimEnd().split("\n");
    for (let before = Infinity; lines.length < before;) {
      before = lines.length;
      for (let start = 1; start < lines.length && this.hasTime(); start++) {
        for (const edited of editsAt(lines, start)) {
          if (!(await this.acceptsText(edited))) continue;
          lines = edited;
          start--;
          break;
        }
      }
    }
    return lines.join("\n");
  }
}

/** Returns the smaller trial, with its `text`. */
export async function reduce(trial, { gist }, passNames, seconds) {
  const reducer = new Reducer(trial, gist, Date.now() + 1000 * seconds);
  await reducer.reduceOptions(passNames);
  await reducer.dropItems(
    () => reducer.trial.calls,
    (calls) => ({ calls }),
  );
  const text = await reducer.reduceText(await disassemble(trial.binary));
  return { ...reducer.trial, text };
}
