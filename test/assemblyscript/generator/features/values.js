// Small objects that mostly stay within a function: they merge, alias, nest, are compared, and
// sometimes escape.

export const values = {
  declarations: `
    class Vec {
      constructor(public x: i32, public y: i32) {}
      plus(other: Vec): Vec { return new Vec(this.x + other.x, this.y - other.y); }
      dot(other: Vec): i32 { return this.x * other.x + this.y * other.y; }
      bump(by: i32): Vec { this.x += by; return this; }
    }
    class Span { constructor(public from: Vec, public item: Item) {} }
    let leakedVec = new Vec(0, 0);
    // asc roots arguments, but not the left operand of ===.
    function isSameVec(a: Vec, b: Vec): i32 { return i32(a === b); }
    function readVec(vec: Vec): i32 { return vec.x * 5 + vec.y; }`,
  types: {
    Vec: { annotation: "Vec", leaves: ["new Vec($digit, $digit)"], digest: "readVec(it)" },
  },
  expressions: {
    Int: ["($Vec).dot($Vec)", "isSameVec($Vec, $Vec)", "i32($$Vec !== leakedVec)", "leakedVec.x"],
    Vec: [
      "new Vec($Int, $Int)",
      "($Vec).plus($Vec)",
      "($Vec).bump($digit)",
      "($Int & 1 ? $Vec : $Vec)",
      "(new Span($Vec, $Item)).from",
    ],
    Item: ["(new Span($Vec, $Item)).item"],
  },
  statements: [
    "{ let $id = new Span($Vec, $Item); $block mix(weigh($id.item) + $id.from.x); }",
    `{ let $id = new Span(new Vec(1, 2), $Item);
       for (let $id_i = 0; $id_i < 3; $id_i++) {
         let $id_item = $Item; let $id_old = $id; $id = new Span($id.from.plus($id.from), $id_item);
         $block mix(weigh($id_old.item)); }
       mix($id.from.x); }`,
    `{ let $id = new Vec($digit, 1);
       for (let $id_i = 0; $id_i < $digit; $id_i++) $id = $id.plus($Vec);
       mix(readVec($id)); }`,
    `{ let $id = new Vec($digit, 2); let $id_alias = $Int & 1 ? $id : $Vec;
       if ($digit < 2) $id.x++; if ($digit < 2) $id_alias.y++;
       mix(readVec($id) ^ readVec($id_alias)); if ($digit < 2) mix(i32($id === $id_alias)); }`,
    `{ let $id: Vec | null = null;
       for (let $id_i = 0; $id_i < 3; $id_i++) if ($Int & 1) $id = new Vec($id_i, $id ? $id.x : 9);
       mix($id ? readVec($id) : -1); }`,
    `{ let $id = new Vec($Int, 3);
       if (checksum & 2) { leakedVec = $id; $block $id.y++; } else mix($id.x);
       if ($digit < 2) $id.x += 7; $block mix(readVec(leakedVec)); }`,
  ],
};
