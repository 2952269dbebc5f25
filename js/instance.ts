import type initialize from "#core";
import type { Bindings } from "#core";
import { messageOf, WhittleError } from "./error.js";

/** Instantiates a build of the core synchronously, from its glue and its bytes. */
export function instantiate(glue: typeof initialize, wasmBinary: Uint8Array): Bindings {
  // An abort reaches the caller as an exception, so it need not be printed too.
  const printErr = () => undefined;
  // Given any `locateFile`, the glue builds no URL from `import.meta`, which a bundle may lack.
  const settings = { wasmBinary, workerCount: 0, printErr, locateFile: String };
  try {
    void glue(settings);
  } catch (cause) {
    const code = cause instanceof RangeError ? "out-of-memory" : "internal";
    throw new WhittleError(code, `Whittle's core cannot start: ${messageOf(cause)}`, { cause });
  }
  return settings as unknown as Bindings;
}

/** Starts more workers for an instance with threads. `loaded` resolves once one can be used. */
export function addWorkers(
  { PThread }: Bindings,
  count: number,
): { worker: unknown; loaded: Promise<unknown> }[] {
  if (!PThread) throw new Error("This build of the core has no threads");
  return Array.from({ length: count }, () => {
    PThread.allocateUnusedWorker();
    const worker = PThread.unusedWorkers.at(-1);
    return { worker, loaded: PThread.loadWasmModuleToWorker(worker) };
  });
}
