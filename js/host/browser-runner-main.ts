// The runner's script in a browser. Only here can a page's run have threads.

import type { Bindings } from "#core";
import threadedGlue from "#core-threads";
import { addWorkers, instantiate } from "../instance.js";
import type { Job, Message } from "../runner/protocol.js";
import { serve } from "../runner/serve.js";
import { preparePool, threadCount } from "../threads.js";
import { download } from "./browser-files.js";

async function growPool(existing: Bindings | undefined, added: number) {
  if (!crossOriginIsolated) return undefined;
  let bindings = existing;
  try {
    const locate = () => new URL("./core-threads.wasm", import.meta.url);
    bindings ??= instantiate(threadedGlue, await download("core-threads.wasm", locate));
    const loading = addWorkers(bindings, added).map(
      ({ worker, loaded }) =>
        new Promise((resolve, reject) => {
          (worker as Worker).onerror = (event) => {
            event.preventDefault();
            reject(new Error("A thread could not start"));
          };
          loaded.then(resolve, reject);
        }),
    );
    await Promise.all(loading);
    return bindings;
  } catch {
    bindings?.PThread?.terminateAllThreads();
    return undefined;
  }
}

function post(message: Message, transfer: ArrayBuffer[] = []): void {
  postMessage(message, { transfer });
}

onmessage = ({ data: job }: MessageEvent<Job>) => {
  void serve(job, post, (options) => preparePool(threadCount(job.source, options), growPool));
};
