// The builds from which the runtimes' fingerprints are taken. Together they have every form of
// every function: flags that change different functions share a build.

import { RELEASES } from "../../harness/asc.js";

/** With the releases that the tests use, these have every form that the runtimes have had. */
const EARLIER_PATCHES = [
  "0.28.9",
  "0.27.6",
  "0.27.5",
  "0.27.3",
  "0.18.30",
  "0.18.18",
  "0.18.9",
  "0.18.2",
  "0.17.1",
  "0.16.1",
  "0.14.13",
  "0.14.6",
  "0.12.5",
  "0.10.0",
  "0.9.2",
  "0.8.1",
];

export const FINGERPRINTED_RELEASES = [...RELEASES, ...EARLIER_PATCHES];

/** Reaches every function of the runtime. Reference counting has a cycle collector only if it must. */
const probe = (hasCycles) => `
  class Link { next: ${hasCycles ? "Link" : "string"} | null = null; }
  let links = new Array<Link>();
  export function run(address: usize): void {
    let link = new Link();
    link.next = link.next;
    links.push(link);
    __free(__realloc(address, 16));
    if (isDefined(__reset)) __reset();
  }`;

const UNCHECKED = ["--noAssert", "-O3z"];
const RARE = [
  ...["--lowMemoryLimit", "65536"],
  ...["--use", "ASC_RTRACE=1"],
  ...["--use", "ASC_GC_IDLEFACTOR=150"],
];

function tracingBuilds(minor) {
  // Bulk memory is on by default since 0.20.
  const withoutBulkMemory = minor < 20 ? [] : ["--disable", "bulk-memory"];
  const build = (runtime, flags) => ({
    source: probe(true),
    flags: ["--runtime", runtime, "--exportRuntime", ...flags],
  });
  return [
    build("incremental", []),
    build("incremental", [...UNCHECKED, ...withoutBulkMemory]),
    build("incremental", [...RARE, ...withoutBulkMemory]),
    build("minimal", RARE),
    build("minimal", UNCHECKED),
    build("stub", []),
    build("stub", UNCHECKED),
  ];
}

function countingBuilds(minor) {
  const build = (runtime, hasCycles, flags) => ({
    source: probe(hasCycles),
    flags: ["--runtime", runtime, ...flags],
  });
  const builds = [true, false].flatMap((hasCycles) => [
    build("full", hasCycles, []),
    build("full", hasCycles, UNCHECKED),
  ]);
  if (minor >= 10) builds.push(build("full", true, ["--lowMemoryLimit", "65536"]));
  // The stub runtime has had today's header since 0.17.
  if (minor === 17) builds.push(build("stub", true, []), build("stub", true, UNCHECKED));
  return builds;
}

/** Requests for compileAssemblyScript. */
export function buildsOf(release) {
  const minor = Number(release.split(".")[1]);
  const builds = minor < 18 ? countingBuilds(minor) : tracingBuilds(minor);
  return builds.map((build) => ({ ...build, release }));
}
