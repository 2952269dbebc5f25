export const maps = {
  declarations: `
    function put(table: Map<string, Item>, key: string, item: Item): Map<string, Item> {
      if (table.size > 10) table.clear();
      table.set(key, item);
      return table;
    }
    function lookUp(table: Map<string, Item>, key: string): Item | null {
      return table.has(key) ? table.get(key) : null;
    }`,
  types: {
    Table: {
      annotation: "Map<string, Item>",
      leaves: ["new Map<string, Item>()"],
      digest: "weighAll(it.values())",
    },
  },
  expressions: {
    Items: ["($Table).values()"],
    Maybe: ["lookUp($Table, $Text)"],
    Table: ["put($Table, $Text, $Item)"],
  },
  statements: ["put($Table, $Text, $Item);", "$$Table.delete($Text);"],
};
