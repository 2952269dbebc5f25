// The caller's end of the runner, in Node.

import type { MessagePort } from "node:worker_threads";
import type { Listener, Message, Runner } from "../runner/protocol.js";
import { loadThreads, mayStartWorker, spawnWorker, WORKER_START_MS } from "./node-spawn.js";

export interface RunnerData {
  port: MessagePort;
  /** Counts the messages that the runner has sent, in shared memory, for a caller that blocks. */
  sent: Int32Array;
}

function connect(): Runner {
  const { MessageChannel, receiveMessageOnPort } = loadThreads();
  const { port1: port, port2 } = new MessageChannel();
  const sent = new Int32Array(new SharedArrayBuffer(4));
  const workerData: RunnerData = { port: port2, sent };
  const worker = spawnWorker("runner.cjs", { workerData, transferList: [port2] });

  let listener: Listener | undefined;
  let timer: NodeJS.Timeout | undefined;
  port.on("message", (message?: Message) => listener?.(message)).unref();
  worker.on("exit", () => listener?.(undefined));

  const stop = () => {
    port.close();
    worker.unref();
    void worker.terminate();
  };
  return {
    send(job, onMessage) {
      clearTimeout(timer);
      listener = onMessage;
      port.postMessage(job);
      worker.ref();
      port.ref();
    },
    waitForMessage(hasStarted) {
      const count = Atomics.load(sent, 0);
      const received = receiveMessageOnPort(port);
      const patience = hasStarted ? Infinity : WORKER_START_MS;
      if (received) listener?.(received.message as Message | undefined);
      else if (Atomics.wait(sent, 0, count, patience) === "timed-out") listener?.(undefined);
    },
    rest(milliseconds, onStop) {
      worker.unref();
      port.unref();
      listener = () => {
        onStop();
        stop();
      };
      timer = setTimeout(listener, milliseconds, undefined).unref();
    },
    stop,
  };
}

export function startRunner(): Runner | undefined {
  try {
    return mayStartWorker("runner.cjs") ? connect() : undefined;
  } catch {
    // The host forbids workers, as Node's permission model does, or has no room for one.
    return undefined;
  }
}
