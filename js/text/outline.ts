// Finds fields and instructions in text that is known to assemble.

/** An "open" token carries the word after its parenthesis. */
interface Token {
  kind: "open" | "close" | "word";
  word: string;
  at: number;
}

/** A field of the module, with the lists directly in it. */
export interface Field {
  keyword: string;
  at: number;
  parts: { keyword: string; at: number }[];
}

export interface Instruction {
  /** Where to point a reader. */
  at: number;
  /** Where another instruction would be encoded just before this one. */
  gap: number;
}

function endOfBlockComment(text: string, from: number): number {
  const brackets = Object.assign(/\(;|;\)/g, { lastIndex: from });
  for (let depth = 1; depth > 0;) depth += brackets.exec(text)?.[0] === "(;" ? 1 : -1;
  return brackets.lastIndex || text.length;
}

/** Leaves out comments and annotations. */
function* tokensOf(text: string, from = 0): Generator<Token> {
  const pattern = /;;[^\r\n]*|\(;|\(@|[()]|"[^"\\]*(?:\\.[^"\\]*)*"|[^\s()";]+/g;
  pattern.lastIndex = from;
  let opened: number | undefined;
  let annotationDepth = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [word] = match;
    if (word.startsWith(";;")) continue;
    if (word === "(;") pattern.lastIndex = endOfBlockComment(text, pattern.lastIndex);
    else if (word === "(@" || (word === "(" && annotationDepth > 0)) annotationDepth++;
    else if (annotationDepth > 0) annotationDepth -= Number(word === ")");
    else if (word === "(") opened = match.index;
    else if (word === ")") yield { kind: "close", word, at: match.index };
    else {
      yield { kind: opened === undefined ? "word" : "open", word, at: opened ?? match.index };
      opened = undefined;
    }
  }
}

export function fieldsOf(text: string): Field[] {
  const fields: Field[] = [];
  let depth = 0;
  for (const { kind, word: keyword, at } of tokensOf(text)) {
    if (kind === "close") depth--;
    if (kind !== "open" || (depth === 0 && keyword === "module")) continue;
    if (depth === 0) fields.push({ keyword, at, parts: [] });
    if (depth === 1) fields.at(-1)?.parts.push({ keyword, at });
    depth++;
  }
  return fields;
}

// The name of every other instruction has a dot.
const INSTRUCTION =
  /^(?:[a-z]\w*\.[\w.]+|(?:br|call|return|throw|try|catch)\w*|block|loop|if|else|end|delegate|rethrow|unreachable|nop|drop|select)$/;
const BLOCK = /^(?:block|loop|try_table)$/;
const ARM = /^(?:then|else)$/;

/** The instructions of a function in the order of their encoding, where operands come first. */
export function instructionsOf(text: string, func: Field): Instruction[] {
  const instructions: Instruction[] = [];
  const open: Token[] = [];
  for (const token of tokensOf(text, func.at)) {
    const { kind, word, at } = token;
    if (kind === "word" && INSTRUCTION.test(word)) instructions.push({ at, gap: at });
    if (kind === "open") {
      if (BLOCK.test(word)) instructions.push({ at, gap: at });
      if (word === "then") instructions.push({ at: open.at(-1)?.at ?? at, gap: at });
      open.push(token);
    }
    if (kind !== "close") continue;

    const list = open.pop() ?? token;
    if (open.length === 0 || BLOCK.test(list.word) || ARM.test(list.word)) {
      instructions.push({ at, gap: at });
    } else if (INSTRUCTION.test(list.word) && !/^(?:if$|catch)/.test(list.word)) {
      instructions.push({ at: list.at, gap: at });
    }
    if (open.length === 0) break;
  }
  return instructions;
}
