// A line diff of two revisions by longest common subsequence, printed as a patch and applied again.
import { Rng, mixString } from "../workloads/util";

enum Change { Keep, Remove, Add }
class Edit {
  constructor(public change: Change, public line: string) {}
  toString(): string { return " -+".charAt(this.change) + this.line; }
}

function diff(before: string[], after: string[]): Edit[] {
  const common = new Array<i32[]>();
  for (let i = 0; i <= before.length; i++) common.push(new Array<i32>(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1 : max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const edits: Edit[] = [];
  let i = 0, j = 0;
  while (i < before.length || j < after.length) {
    if (i < before.length && j < after.length && before[i] == after[j]) {
      edits.push(new Edit(Change.Keep, before[i++]));
      j++;
    } else if (j == after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1])) {
      edits.push(new Edit(Change.Remove, before[i++]));
    } else {
      edits.push(new Edit(Change.Add, after[j++]));
    }
  }
  return edits;
}

function applyPatch(patch: string): string {
  return patch.split("\n")
    .filter((line: string): bool => !line.startsWith("-"))
    .map<string>((line: string): string => line.substring(1))
    .join("\n");
}

function sentence(rng: Rng, words: string[]): string {
  let line = "  ".repeat(rng.int(3));
  for (let count = 2 + rng.int(6); count > 0; count--) line += words[rng.int(words.length)] + " ";
  return line.trimEnd();
}

export function run(n: i32): i32 {
  const rng = new Rng(204);
  const words: string[] = [], first: string[] = [];
  for (let i = 0; i < 60; i++) words.push(rng.word(2, 8));
  for (let i = 0; i < 70; i++) first.push(sentence(rng, words));
  let text = first.join("\n"), h = 0;
  for (let revision = 0; revision < n; revision++) {
    const before = text.split("\n"), after = before.slice();
    for (let i = 0; i < 6; i++) {
      after.splice(rng.int(after.length), 1);
      after[rng.int(after.length)] += " " + words[rng.int(words.length)];
      after.push(sentence(rng, words));
    }
    const patch = diff(before, after).map<string>((edit: Edit): string => edit.toString()).join("\n");
    text = applyPatch(patch);
    assert(text == after.join("\n"));
    h = mixString(h, patch);
  }
  return h;
}
