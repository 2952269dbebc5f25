import { setImmediate } from "node:timers/promises";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Lets `action` clean up its temporary files: a signal meanwhile ends the process only after it. */
export async function withSignalsDeferred<T>(action: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const note = (signal: NodeJS.Signals) => (received = signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, note);
  try {
    return action();
  } finally {
    // The event loop polls for signals between the two.
    await setImmediate();
    await setImmediate();
    for (const signal of ENDING_SIGNALS) process.off(signal, note);
    if (received) process.kill(process.pid, received);
  }
}
