// The other side of runOnModernNode.

import fs from "node:fs";
import v8 from "node:v8";

const [moduleUrl, exportName] = process.argv.slice(2);
const args = v8.deserialize(fs.readFileSync(0));
const result = await (await import(moduleUrl))[exportName](...args);
process.stdout.write(JSON.stringify(result ?? null));
