import arrayLoop from "../examples/array-loop.ts?raw";
import counting from "../examples/counting.wat?raw";
import interpreter from "../examples/interpreter.ts?raw";
import recursion from "../examples/recursion.ts?raw";
import strings from "../examples/strings.ts?raw";
import vectors from "../examples/vectors.ts?raw";
import type { Draft } from "./model.js";

export type Example = Pick<Draft, "language" | "source" | "entry" | "args">;

const example = (
  source: string,
  args: string,
  language: Draft["language"] = "assemblyscript",
): Example => ({ language, source, entry: "run", args });

export const EXAMPLES = {
  "Array loop": example(arrayLoop, "100"),
  "Vector temporaries": example(vectors, "100000"),
  Strings: example(strings, "20000"),
  "Bytecode interpreter": example(interpreter, "300000"),
  "Recursion and short loops": example(recursion, "100000"),
  "Reference counting (.wat)": example(counting, "5000000", "wat"),
};

export const FIRST_DRAFT: Draft = {
  ...EXAMPLES["Array loop"],
  level: "O3",
  skip: [],
  runtime: "incremental",
  simd: false,
};
