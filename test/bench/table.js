// Markdown tables. A column takes a number from each row; a ratio also has a geometric mean.

import { geometricMean } from "./measure.js";

export function amount(title, value, digits = 0) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return { title, value, format: (number) => number.toLocaleString("en-US", options) };
}

export const ratio = (title, value, digits = 2) => ({
  ...amount(title, value, digits),
  hasMean: true,
});

/** Both contestants' values of `field`, then the ratio that `kind` names. */
export function comparison(kind, field, [theirTitle, theirs], [ourTitle, ours]) {
  const [their, our] = [(row) => row[theirs][field], (row) => row[ours][field]];
  const quotient =
    kind === "speed-up"
      ? ratio(kind, (row) => their(row) / our(row))
      : ratio(kind, (row) => our(row) / their(row), 3);
  return [amount(theirTitle, their), amount(ourTitle, our), quotient];
}

/** A ratio whose table also shows its worst value, which is the one that `pick` returns. */
export const withWorst = (pick, column) => ({ ...column, pickWorst: pick });

export const ALL_ROWS = { "geometric mean": () => true };

/** `groups` maps the title of each mean to the rows that it covers. */
export function printTable(title, rows, columns, groups = ALL_ROWS) {
  if (rows.length === 0) return;
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  line(["", ...columns.map((column) => column.title)]);
  line(["---", ...columns.map(() => "--:")]);
  for (const row of rows)
    line([row.name, ...columns.map(({ value, format }) => format(value(row)))]);

  for (const [label, covers] of Object.entries(groups)) {
    const covered = rows.filter(covers);
    if (covered.length < 2) continue;
    const mean = ({ value, format }) => `**${format(geometricMean(covered.map(value)))}**`;
    line([`**${label}**`, ...columns.map((column) => (column.hasMean ? mean(column) : ""))]);
  }

  if (rows.length < 2 || !columns.some((column) => column.pickWorst)) return;
  const worst = ({ value, format, pickWorst }) => `**${format(pickWorst(...rows.map(value)))}**`;
  line(["**worst**", ...columns.map((column) => (column.pickWorst ? worst(column) : ""))]);
}
