// npm run fingerprints: rewrites the table of known runtime functions from asc's npm packages.

import fs from "node:fs";
import path from "node:path";
import { main, root, run } from "../../../scripts/process.js";
import { installFolder, packageFolder, stopCompilers } from "../../harness/asc.js";
import { assemble, compileAssemblyScript, optimize } from "../../harness/index.js";
import { buildsOf, FINGERPRINTED_RELEASES } from "./builds.js";

const TABLE = path.join(root, "src/assemblyscript/model/fingerprints.def");
// The playground shows reference counting with a runtime that is cut down to its counts.
const EXAMPLE = path.join(root, "web-demo/examples/counting.wat");
const HEADER = `// The fingerprint of every form of every function of asc's runtimes; see fingerprint.cpp.
// \`npm run fingerprints\` writes this file.
`;
const PER_LINE = 8;

async function install(release) {
  if (fs.existsSync(packageFolder(release))) return;
  const flags = ["--prefix", installFolder(release), "--ignore-scripts", "--no-audit", "--silent"];
  await run("npm", ["install", ...flags, `assemblyscript@${release}`]);
}

async function addFingerprints(binary, byName) {
  const { warnings } = await optimize(binary, { passes: ["list-fingerprints"] });
  if (warnings.length === 0) throw new Error("This build has no runtime of a known name");
  for (const [name, fingerprint] of warnings.map((line) => line.split(" "))) {
    byName.set(name, (byName.get(name) ?? new Set()).add(Number(fingerprint)));
  }
}

function formatRows(name, fingerprints) {
  const items = [...fingerprints]
    .map((number) => `0x${number.toString(16).padStart(8, "0")},`)
    .sort();
  const lines = [`// ${name}`];
  while (items.length > 0) lines.push(items.splice(0, PER_LINE).join(" "));
  return lines;
}

await main(async () => {
  const byName = new Map();
  for (const release of FINGERPRINTED_RELEASES) {
    console.log(`asc ${release}`);
    await install(release);
    for (const build of buildsOf(release)) {
      await addFingerprints((await compileAssemblyScript(build)).binary, byName);
    }
    await stopCompilers();
  }
  await addFingerprints(await assemble(fs.readFileSync(EXAMPLE, "utf8")), byName);
  const rows = [...byName.keys()].sort().flatMap((name) => formatRows(name, byName.get(name)));
  fs.writeFileSync(TABLE, `${HEADER}\n${rows.join("\n")}\n`);
});
