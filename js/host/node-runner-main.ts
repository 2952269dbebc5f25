// The runner's script under Node.

import { workerData } from "node:worker_threads";
import type { Job, Message } from "../runner/protocol.js";
import { serve } from "../runner/serve.js";
import type { RunnerData } from "./node-runner.js";

const { port, sent } = workerData as RunnerData;

function post(message: Message | undefined, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
  Atomics.add(sent, 0, 1);
  Atomics.notify(sent, 0);
}

port.on("message", (job: Job) => void serve(job, post));
process.on("exit", () => {
  post(undefined);
});
