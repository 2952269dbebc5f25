// wasm-opt's feature flags, and its verdict on a module that uses a disabled feature.

import { WhittleError } from "../../error.js";
import type { Flag } from "../../flags.js";
import { optimizeHere } from "../../run.js";
import { findCustomSection, readName, readNumber } from "../../sections.js";
import type { Source } from "../../input.js";
import type { Command } from "../command.js";

const FEATURES = [
  ...["sign-ext", "mutable-globals", "nontrapping-float-to-int", "multivalue", "reference-types"],
  ...["bulk-memory", "bulk-memory-opt", "call-indirect-overlong", "simd", "relaxed-simd"],
  ...["threads", "exception-handling", "tail-call", "gc", "memory64", "multimemory"],
  ...["extended-const", "wide-arithmetic", "strings", "stack-switching", "typed-continuations"],
  ...["shared-everything", "fp16", "custom-descriptors", "custom-page-sizes", "compact-imports"],
  ...["multibyte", "acquire-release-atomics", "relaxed-atomics", "typed-function-references"],
];

// The report tells these apart from the feature that wasm-opt counts them under.
const FAMILIES: Partial<Record<string, string>> = {
  "legacy-exceptions": "exception-handling",
  "function-references": "gc",
};
// Where the target_features section has another spelling than the flags.
const SECTION_SPELLINGS: Partial<Record<string, string>> = {
  atomics: "threads",
  simd128: "simd",
  "nontrapping-fptoint": "nontrapping-float-to-int",
};

/** A feature of the report, in the spelling of wasm-opt's flags. */
export const flagNameOf = (feature: string) => FAMILIES[feature] ?? feature;

function enable(disabled: Set<string>, feature: string): void {
  disabled.delete(feature);
  if (feature === "bulk-memory") disabled.delete("bulk-memory-opt");
}

function featureFlag(names: string[], change: (disabled: Set<string>) => void): Flag<Command> {
  const apply = ({ disabled, forwarded }: Command) => {
    change(disabled);
    forwarded.push(names[0] ?? "");
  };
  return { names, apply };
}

export const FEATURE_FLAGS: Flag<Command>[] = [
  featureFlag(["--detect-features"], () => undefined),
  featureFlag(["--all-features", "-all"], (disabled) => {
    disabled.clear();
  }),
  featureFlag(["--mvp-features", "-mvp"], (disabled) => {
    for (const feature of FEATURES) disabled.add(feature);
  }),
  ...FEATURES.flatMap((feature) => [
    featureFlag([`--enable-${feature}`], (disabled) => {
      enable(disabled, feature);
    }),
    featureFlag([`--disable-${feature}`], (disabled) => {
      disabled.add(feature);
      if (feature === "bulk-memory-opt") disabled.add("bulk-memory");
    }),
  ]),
];

/** The features that a module's own target_features section allows, whatever the flags say. */
function declaredFeatures(binary: Uint8Array): string[] {
  const section = findCustomSection(binary, "target_features");
  if (!section) return [];
  const features = [];
  for (let at = readNumber(binary, section.start).next; at < section.end;) {
    const { name, next } = readName(binary, at + 1);
    if (binary[at] !== "-".charCodeAt(0)) features.push(SECTION_SPELLINGS[name] ?? name);
    at = next;
  }
  return features;
}

// wasm-opt divides these more finely than the report: it asks for one only if the code has a match.
const COPYING = /\bmemory\.(copy|fill)\b/;
const EVIDENCE: Partial<Record<string, RegExp>> = {
  "bulk-memory":
    /\b(memory\.init|table\.(init|copy)|(data|elem)\.drop)\b|\(data (\(;\d+;\)|\$\S*)( \(@name ""\))? ""/,
  "reference-types": /\b(exn|extern)ref\b|\bref[. ]|\btable\.|_ref\b|\(table \(;1;\)/,
};

/** Refuses a module that uses one of its `features` although the command disables it. */
export function checkFeatures(command: Command, source: Source, features: string[]): void {
  if (command.disabled.size === 0) return;
  const disabled = new Set(command.disabled);
  const isBinary = typeof source !== "string";
  const rewritten = (text: boolean) => optimizeHere(source, { level: "O0", text });
  for (const feature of declaredFeatures(isBinary ? source : rewritten(false).binary)) {
    enable(disabled, feature);
  }

  const matches = (pattern?: RegExp) =>
    !pattern || pattern.test((rewritten(true).text ?? "").replace(/"[^"]*"/g, '""'));
  const isUsed = (feature: string) => {
    if (feature === "bulk-memory-opt") return features.includes("bulk-memory") && matches(COPYING);
    if (!features.some((used) => flagNameOf(used) === feature)) return false;
    const mayBeImplied = feature === "bulk-memory" || features.includes("exception-handling");
    return !mayBeImplied || matches(EVIDENCE[feature]);
  };
  const culprit = [...disabled].find(isUsed);
  if (culprit) {
    throw new WhittleError("invalid", `${command.input ?? ""} uses ${culprit}, which is disabled`);
  }
}
