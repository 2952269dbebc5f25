// Makes a Node worker look enough like the web's for Emscripten's glue.

import { parentPort, workerData } from "node:worker_threads";
import { THREAD_STATE, type ThreadData } from "./node-worker.js";

const { name, state } = workerData as ThreadData;

function announce(value: number): void {
  Atomics.store(state, 0, value);
  Atomics.notify(state, 0);
}

const scope: { onmessage?: (event: { data: unknown }) => void } = Object.assign(globalThis, {
  self: globalThis,
  name,
  WorkerGlobalScope: Object,
  onmessage: undefined,
  postMessage(message: { cmd?: string }) {
    if (message.cmd === "loaded") announce(THREAD_STATE.loaded);
    parentPort?.postMessage(message);
  },
});
parentPort?.on("message", (data: unknown) => scope.onmessage?.({ data }));
process.on("exit", () => {
  announce(THREAD_STATE.ended);
});
