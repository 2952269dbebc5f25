import type initialize from "#core";
import type { Bindings } from "#core";

/** Instantiates a build of the core synchronously, from its glue and its bytes. */
export function instantiate(
  glue: typeof initialize,
  wasmBinary: Uint8Array,
  workerCount = 0,
): Bindings {
  // An abort reaches the caller as an exception, so it need not be printed too.
  const settings = { wasmBinary, workerCount, printErr: () => undefined };
  void glue(settings);
  return settings as unknown as Bindings;
}
