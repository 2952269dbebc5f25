// AssemblyScript's function values capture only globals.
export const closures = {
  declarations: `
    function sameItem(item: Item): Item { return item; }
    function wrapItem(item: Item): Item { return new Pair(new Item(7), item); }
    function swapGlobal(item: Item): Item {
      let old = globalItem;
      globalItem = item.copy();
      return old;
    }
    function applyTwice(step: (item: Item) => Item, item: Item): Item { return step(step(item)); }`,
  types: {
    Step: {
      annotation: "(item: Item) => Item",
      leaves: ["sameItem", "wrapItem", "swapGlobal"],
      digest: "weigh(it(new Item(1)))",
    },
  },
  expressions: {
    Int: ["($Items).reduce<i32>((sum: i32, item: Item): i32 => sum + item.copy().value, 0)"],
    Item: ["$$Step($Item)", "applyTwice($Step, $Item)"],
    Items: [
      "($Items).map<Item>((item: Item): Item => item.copy())",
      "($Items).filter((item: Item): bool => (item.value & 1) == 0)",
      "($Items).slice(0).sort((a: Item, b: Item): i32 => (a.copy().value & 7) - (b.value & 7))",
    ],
  },
};
