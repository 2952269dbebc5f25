// node shrink.js binaryen|whittle PACKAGE FILE FEATURE...: times -Oz through the API.

import fs from "node:fs";
import { shrink } from "../optimizers.js";

const [optimizer, specifier, file, ...features] = process.argv.slice(2);
const { ms } = await shrink(optimizer, specifier, fs.readFileSync(file), features);
console.log(JSON.stringify({ ms }));
