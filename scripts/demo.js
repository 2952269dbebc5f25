// npm run demo [-- build | check]: builds the playground and serves it, only builds it, or only
// checks its types.

import { installDependencies } from "./dependencies.js";
import { main, run } from "./process.js";

const FOLDER = "web-demo";
const BUILD = ["vite", "build", FOLDER, "--logLevel", "error"];
const MODES = {
  serve: [BUILD, ["vite", "preview", FOLDER]],
  build: [BUILD],
  check: [["tsc", "--project", FOLDER]],
};

await main(async () => {
  const commands = MODES[process.argv[2] ?? "serve"];
  if (!commands) throw new Error(`The modes are ${Object.keys(MODES).join(", ")}`);
  await installDependencies(FOLDER);
  for (const command of commands) await run("npx", command);
});
