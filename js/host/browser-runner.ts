// The caller's end of the runner, in a browser.

import type { Message, Runner } from "../runner/protocol.js";

function connect(worker: Worker): Runner {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    worker.terminate();
  };
  return {
    send(job, listener) {
      clearTimeout(timer);
      worker.onmessage = ({ data }: MessageEvent<Message>) => {
        listener(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        listener(undefined);
      };
      worker.postMessage(job);
    },
    rest(milliseconds, onStop) {
      timer = setTimeout(() => {
        onStop();
        stop();
      }, milliseconds);
    },
    stop,
  };
}

export function startRunner(): Runner | undefined {
  try {
    return connect(new Worker(new URL("./runner.js", import.meta.url), { type: "module" }));
  } catch {
    // The script is from another origin, or its bundle has no `import.meta`.
    return undefined;
  }
}
