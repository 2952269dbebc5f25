import arrayLoop from "../examples/array-loop.ts?raw";
import counting from "../examples/counting.wat?raw";
import strings from "../examples/strings.ts?raw";
import vectors from "../examples/vectors.ts?raw";
import type { Draft } from "./model.js";

export type Example = Pick<Draft, "language" | "source" | "args">;

export const EXAMPLES = {
  "Array loop": { language: "assemblyscript", source: arrayLoop, args: "100" },
  "Vector temporaries": { language: "assemblyscript", source: vectors, args: "100000" },
  Strings: { language: "assemblyscript", source: strings, args: "20000" },
  "Reference counting (.wat)": { language: "wat", source: counting, args: "5000000" },
} satisfies Record<string, Example>;
