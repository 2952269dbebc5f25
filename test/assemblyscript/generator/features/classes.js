export const classes = {
  declarations: `
    class Item {
      next: Item | null = null;
      constructor(public value: i32) {}
      weight(): i32 { return this.value; }
      copy(): Item { return new Item(this.value + 1); }
    }
    class Pair extends Item {
      constructor(public left: Item, public right: Item) { super(left.value ^ right.value); }
      weight(): i32 { return this.left.value * 3 + this.right.value; }
      copy(): Item { return new Pair(new Item(this.right.value), this.left); }
    }
    function weigh(item: Item | null): i32 {
      let sum = 0;
      for (let steps = 0; item != null && steps < 4; steps++) {
        sum = sum * 5 + item.weight();
        item = item.next;
      }
      return sum;
    }
    function orElse(item: Item | null, other: Item): Item { return item ? item : other; }
    function chain(head: Item, tail: Item | null): Item { head.next = tail; return head; }
    function detach(item: Item): Item | null {
      let next = item.next;
      item.next = null;
      return next;
    }
    function replaceLeft(item: Item, left: Item): Item {
      if (!(item instanceof Pair)) return left;
      let pair = changetype<Pair>(item);
      let old = pair.left;
      pair.left = left;
      return old;
    }`,
  types: {
    Item: { annotation: "Item", leaves: ["new Item($digit)"], digest: "weigh(it)" },
    Maybe: { annotation: "Item | null", leaves: ["null", "new Item($digit)"], digest: "weigh(it)" },
  },
  expressions: {
    Int: ["$$Item.value", "($Item).weight()", "weigh($Maybe)", "i32($$Item === $$Item)"],
    Item: [
      "new Item($Int)",
      "(new Pair($Item, $Item) as Item)",
      "($Item).copy()",
      "orElse($Maybe, $Item)",
      "chain($Item, $Maybe)",
      "replaceLeft($Item, $Item)",
      "($Int & 1 ? $Item : $Item)",
    ],
    Maybe: ["$Item", "$$Item.next", "detach($Item)"],
  },
  statements: [
    "{ let $id: Item | null = $Maybe; $$Item.next = $id; }",
    "{ let $id = $Int; $$Item.value = $id; }",
    "{ let $id = detach($Item); $block mix(weigh($id)); }",
    "{ let $id = new Item($Int); $block $id.next = new Item(1); $block mix(weigh($id)); }",
    "{ let $id = new Item($Int); globalItem = $id; $block $id.next = new Item(2); }",
  ],
};
