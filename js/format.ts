// The report as text for people.

import type { FunctionReport, Remark, Report, Result, Subject } from "./result.js";

const LISTED_FUNCTIONS = 20;

export const withCommas = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** Names from a module must not be able to steer a terminal. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\n]/gu, "?");

/** Aligns numbers to the right, and leaves the last column, a name, at any length. */
function table(rows: string[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const align = (cell: string, column: number, row: string[]) =>
    column === row.length - 1 ? cell : cell.padStart(width(column));
  return rows.map((row) => `  ${row.map(align).join("  ")}\n`).join("");
}

function describeRemoved(removed: Record<Subject, number>): string {
  return Object.entries(removed)
    .filter(([, count]) => count > 0)
    .map(([subject, count]) => `${withCommas(count)} ${subject}${count === 1 ? "" : "s"}`)
    .join(", ");
}

function summary({ runtime, removed }: Report): string {
  const counts = describeRemoved(removed);
  return (
    (runtime ? `AssemblyScript runtime: ${runtime}\n` : "") + (counts ? `Removed ${counts}\n` : "")
  );
}

/** Time and bytes per pass, and bytes of the largest functions. Needs the option `stats`. */
export function formatStats(report: Report): string {
  const passes = report.passes
    .toSorted((a, b) => b.milliseconds - a.milliseconds)
    .map(({ name, milliseconds, bytes }) => [
      milliseconds.toFixed(1),
      (bytes > 0 ? "+" : "") + withCommas(bytes),
      name,
    ]);
  const size = (entry: FunctionReport) => Math.max(entry.bytesBefore, entry.bytesAfter);
  const functions = report.functions
    .toSorted((a, b) => size(b) - size(a))
    .slice(0, LISTED_FUNCTIONS)
    .map((entry) => [
      entry.inputIndex === undefined ? "new" : withCommas(entry.bytesBefore),
      entry.outputIndex === undefined ? "gone" : withCommas(entry.bytesAfter),
      entry.name,
    ]);
  const unlisted = report.functions.length - functions.length;
  return printable(
    summary(report) +
      `\n${table([["ms", "bytes", "pass"], ...passes])}` +
      `\n${table([["before", "after", "function"], ...functions])}` +
      (unlisted > 0 ? `  and ${withCommas(unlisted)} smaller functions\n` : ""),
  );
}

function describeRemark({ location, subject, reason }: Remark): string {
  const place = location ? `${location.source}:${location.line}:${location.column}: ` : "";
  return `  ${place}${subject === "budget" ? "over budget" : `${subject} kept`}: ${reason}\n`;
}

function explainFunction({ name, removed, remarks, outputIndex }: FunctionReport): string {
  const isListed = ({ subject, inLoop }: Remark) =>
    inLoop || ["retain", "release", "budget"].includes(subject);
  const lines = new Set(remarks.filter(isListed).map(describeRemark));
  if (lines.size === 0 || outputIndex === undefined) return "";
  const counts = describeRemoved(removed);
  return `\n${name}${counts ? ` (removed ${counts})` : ""}\n${[...lines].join("")}`;
}

/** What stayed in loops, which reference counts stayed, and why. Needs the option `stats`. */
export function formatExplanation(report: Report): string {
  // Users can change their own code, a library's perhaps, and the runtime's not at all.
  const isLibrary = ({ name }: FunctionReport) => Number(name.startsWith("~lib/"));
  const reasons = report.functions
    .filter(({ name }) => !name.startsWith("~lib/rt/"))
    .sort((a, b) => isLibrary(a) - isLibrary(b))
    .map(explainFunction)
    .join("");
  return printable(summary(report) + (reasons || "Nothing costly is left in a loop.\n"));
}

/** What the command line and the asc transform print beside their output. */
export function formatMessages(
  { warnings, dumps, report }: Result,
  wanted: { stats?: boolean; explain?: boolean },
): string {
  // Both views open with the summary.
  const explanation = wanted.explain ? formatExplanation(report) : "";
  return [
    ...warnings.map((warning) => printable(`whittle: warning: ${warning}\n`)),
    ...dumps.map((dump) => printable(`;; ${dump.function} after ${dump.pass}\n${dump.text}\n`)),
    wanted.stats ? formatStats(report) : "",
    explanation.slice(wanted.stats ? summary(report).length : 0),
  ].join("");
}

export function formatJson({ report, warnings }: Result): string {
  return `${JSON.stringify({ ...report, warnings })}\n`;
}
