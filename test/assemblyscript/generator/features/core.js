export const core = {
  declarations: `
    let checksum = 0;
    let fuel = 0;
    function mix(value: i32): void { checksum = checksum * 31 + value; }`,
  types: { Int: { annotation: "i32", leaves: ["$digit"], digest: "it" } },
  expressions: {
    Int: ["($Int + $Int)", "($Int * 7 ^ $Int)", "($Int & 1 ? $Int : $Int)", "checksum"],
  },
  statements: [
    "mix($Int);",
    "if ($Int & 1) $block",
    "if ($Int & 1) $block else $block",
    "if (($Int & 15) == 3) $block",
    "for (let $id = 0; $id < $digit; $id++) $block",
    "for (let $id = 0; $id < 4; $id++) { $block if (($Int & 3) == 0) break; }",
    "{ let $id = $digit; do $block while (--$id > 0); }",
    "switch ($Int & 3) { case 0: $block case 1: { $block break; } default: $block }",
    'assert(($Int & 63) != 37, "unlucky");',
  ],
};
