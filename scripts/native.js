// npm run native -- PRESET [TARGET...]: builds the core natively, into build/PRESET.

import { buildPreset } from "./cmake.js";
import { main } from "./process.js";

const [preset = "debug", ...targets] = process.argv.slice(2);
await main(() => buildPreset(preset, targets));
