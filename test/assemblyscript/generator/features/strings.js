export const strings = {
  declarations: `
    function hashText(text: string): i32 {
      let hash = text.length;
      for (let i = 0; i < text.length; i++) hash = hash * 33 + text.charCodeAt(i);
      return hash;
    }
    function glue(first: string, second: string): string { return (first + second).substr(0, 24); }
    function quote(first: string, count: i32): string { return \`<\${first}|\${count}>\`.slice(-20); }`,
  types: {
    Text: { annotation: "string", leaves: ['"a,b$digit"', '""'], digest: "hashText(it)" },
  },
  expressions: {
    Int: ["hashText($Text)", "i32($$Text == $$Text)", '($Text).split(",").length'],
    Text: [
      "glue($Text, $Text)",
      "quote($Text, $Int)",
      "($Int).toString()",
      "($Text).toUpperCase()",
      '($Text).split(",").join("-,").substring(1, 20)',
    ],
  },
  statements: ['if (($Int & 63) == 11) throw new Error(glue("failed: ", $Text));'],
};
