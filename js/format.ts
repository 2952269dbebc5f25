// The report as text for people.

import type { Cost, FunctionReport, Location, Report, Result, Subject } from "./result.js";

const LISTED_FUNCTIONS = 20;
const LISTED_COSTS = 12;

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

const placeOf = ({ source, line, column }: Location) => `${source}:${line}:${column}`;

function describeCost({ location, calledAt, subject, loopDepth, ...cost }: Cost): string {
  const loops = loopDepth === 1 ? "a loop" : `${loopDepth} loops`;
  const call = calledAt ? `, through the call at ${placeOf(calledAt)}` : "";
  return (
    `\n${location ? placeOf(location) : cost.function}: ${subject} kept: in ${loops}${call}\n` +
    `  ${[cost.reason, cost.advice].filter(Boolean).join("\n  ")}\n`
  );
}

function describeCosts(costs: Cost[]): string {
  // Costs without a remedy would bury the others, so they are listed only when they are alone.
  const advised = costs.filter(({ advice }) => advice);
  const listed = (advised.length > 0 ? advised : costs).slice(0, LISTED_COSTS);
  const rest = costs.length - listed.length;
  const more = `${withCommas(rest)} more ${rest === 1 ? "line is" : "lines are"}`;
  return (
    listed.map(describeCost).join("") +
    (rest > 0 ? `\n${more} cheaper or without a known remedy. --json lists every one.\n` : "")
  );
}

const describeBudgets = ({ name, remarks }: FunctionReport) =>
  remarks
    .filter(({ subject }) => subject === "budget")
    .map(({ reason }) => `\n${name}: over budget: ${reason}\n`);

/** A sentence on the costs that `report.costs` may lack, or "" if it is complete. */
export function describeUnexamined({ unexamined, runtime }: Report): string {
  if (unexamined.length === 0) return "";
  if (unexamined.includes("check") && unexamined.includes("allocation"))
    return "Loops were not examined. That takes a level above -O1, and its explaining passes.";
  if (!runtime && !unexamined.includes("check"))
    return "Only checks were examined, because no AssemblyScript runtime was recognised.";
  return `Loops were not examined for ${unexamined.map((subject) => `${subject}s`).join(" or ")}.`;
}

/** The user's lines that are costly in loops, the dearest first. Needs the option `stats`. */
export function formatExplanation(report: Report): string {
  const { costs, functions } = report;
  const limit = describeUnexamined(report);
  const findings = describeCosts(costs) + functions.flatMap(describeBudgets).join("");
  const conclusion = limit || (findings ? "" : "Nothing costly is left in a loop.");
  return printable(summary(report) + findings + (conclusion && `\n${conclusion}\n`));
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
