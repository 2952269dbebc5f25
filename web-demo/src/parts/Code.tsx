// Colours one line of the text format or of an SSA dump, with the editor's classes.

const TOKEN = /(\(;.*?;\)|\$"(?:\\.|[^"\\])*"|\$[^\s(),]+|-?[\w.]+(?::-?\d[\w.+-]*)?)/;
const CLASSES: [RegExp, string][] = [
  [/^\(;/, "tok-comment"],
  [/^(\$|b\d+$)/, "tok-labelName"],
  [/^(\w+:)?-?\d/, "tok-number"],
  [/^([if](32|64)|v128)$/, "tok-typeName"],
  [/^(func|block|loop|if|else|end|br(_\w+)?|return|call\w*|unreachable|roots)$/, "tok-keyword"],
];

function colour(token: string) {
  const name = CLASSES.find(([pattern]) => pattern.test(token))?.[1];
  return name ? <span class={name}>{token}</span> : token;
}

export const Code = ({ line }: { line: string }) => <>{line.split(TOKEN).map(colour)}</>;
