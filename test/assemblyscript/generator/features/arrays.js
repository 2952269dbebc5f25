export const arrays = {
  declarations: `
    const staticItems: Item[] = [];
    function sumInts(ints: i32[]): i32 {
      let sum = ints.length;
      for (let i = 0; i < ints.length; i++) sum = sum * 3 + ints[i];
      return sum;
    }
    function weighAll(items: Item[]): i32 {
      let sum = items.length;
      for (let i = 0; i < items.length; i++) sum = sum * 3 + weigh(items[i]);
      return sum;
    }
    function itemAt(items: Item[], index: i32): Item {
      return items.length > 0 ? items[(index & 255) % items.length] : new Item(index);
    }
    function append(items: Item[], item: Item): Item[] {
      if (items.length > 12) items.length = 2;
      items.push(item);
      return items;
    }
    function takeLast(items: Item[]): Item | null { return items.length > 0 ? items.pop() : null; }
    function exchange(items: Item[], index: i32, item: Item): Item {
      if (items.length == 0) return item;
      index = (index & 255) % items.length;
      let old = items[index];
      items[index] = item;
      return old;
    }
    function twoItems(first: Item, second: Item): Item[] { return [first, second]; }
    function twoInts(first: i32, second: i32): i32[] { return [first, second]; }`,
  types: {
    Ints: { annotation: "i32[]", leaves: ["new Array<i32>($digit)"], digest: "sumInts(it)" },
    Items: {
      annotation: "Item[]",
      leaves: ["new Array<Item>()", "staticItems"],
      digest: "weighAll(it)",
    },
  },
  expressions: {
    Int: ["sumInts($Ints)", "weighAll($Items)", "$$Items.length", "$$Ints.indexOf($digit)"],
    Ints: ["twoInts($Int, $Int)", "($Ints).slice(0, 6).concat($$Ints.slice(1, 4))"],
    Item: ["itemAt($Items, $Int)", "exchange($Items, $Int, $Item)"],
    Items: ["append($Items, $Item)", "twoItems($Item, $Item)", "($Items).slice(1).reverse()"],
    Maybe: ["takeLast($Items)"],
  },
  statements: [
    "append($Items, $Item);",
    "{ let $id = $Int; $$Ints[$digit] = $id; }",
    "if (($Int & 7) == 1) mix($$Ints[$digit]);",
    "for (let $id = 0; $id < 9; $id++) append($$Items, new Item($id));",
    // Only the frame keeps the buffer alive under the raw pointer.
    `{ let $id = new Int32Array(4); $id[1] = $Int; let $id_data = $id.dataStart;
       $block mix(load<i32>($id_data, 4)); }`,
  ],
};
