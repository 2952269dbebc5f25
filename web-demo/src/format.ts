import type { Signature } from "./model.js";

const upTo = (digits: number, value: number) =>
  value.toLocaleString("en", { maximumSignificantDigits: digits });

export const formatCount = (count: number) => count.toLocaleString("en");

export const formatChange = (count: number) =>
  count.toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−");

export const plural = (count: number, noun: string) =>
  count === 1 ? noun : noun + (noun.endsWith("s") ? "es" : "s");

export function formatBytes(bytes: number): string {
  if (bytes < 100_000) return `${formatCount(bytes)} B`;
  return bytes < 1e6 ? `${upTo(3, bytes / 1e3)} kB` : `${upTo(4, bytes / 1e6)} MB`;
}

export function formatTime(ms: number): string {
  if (ms < 0.1) return "< 0.1 ms";
  return ms < 1000 ? `${upTo(3, ms)} ms` : `${upTo(3, ms / 1000)} s`;
}

/** How a time compares with another, or nothing if the clock cannot tell. */
export function compareTimes(ours: number, theirs: number): string | undefined {
  if (Math.min(ours, theirs) < 0.1) return undefined;
  const ratio = upTo(2, Math.max(ours, theirs) / Math.min(ours, theirs));
  return ratio === "1" ? "About equal" : `${ratio}× ${ours < theirs ? "faster" : "slower"}`;
}

export function compareSizes(ours: number, theirs: number): string {
  if (ours === theirs) return "Equal";
  const percent = upTo(2, (100 * Math.abs(ours - theirs)) / theirs);
  return `${percent}% ${ours < theirs ? "smaller" : "larger"}`;
}

export function formatSignature({ name, parameters, result }: Signature): string {
  const list = parameters.map(({ name, type, isOptional }) =>
    name === undefined ? type : `${name}${isOptional ? "?" : ""}: ${type}`,
  );
  return `${name}(${list.join(", ")}): ${result}`;
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
