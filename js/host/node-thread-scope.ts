// Makes a Node worker look enough like the web's for Emscripten's glue.

import { parentPort, workerData } from "node:worker_threads";

const scope: { onmessage?: (event: { data: unknown }) => void } = Object.assign(globalThis, {
  self: globalThis,
  name: workerData as string,
  WorkerGlobalScope: Object,
  onmessage: undefined,
  postMessage: (message: unknown) => parentPort?.postMessage(message),
});
parentPort?.on("message", (data: unknown) => scope.onmessage?.({ data }));
