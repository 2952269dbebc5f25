// The runner's end: does one job.

import { detailsOf, messageOf, WhittleError } from "../error.js";
import type { Options } from "../options.js";
import { optimizeHere, prepareFor } from "../run.js";
import type { Job, Message } from "./protocol.js";

export async function serve(
  { source, options: json }: Job,
  post: (message: Message, transfer?: ArrayBuffer[]) => void,
  prepareThreads?: (options: Options) => Promise<void>,
): Promise<void> {
  post({ kind: "started" });
  try {
    const options = JSON.parse(json) as Options;
    options.onProgress = (progress) => {
      post({ kind: "progress", progress });
    };
    await Promise.all([prepareFor(source), prepareThreads?.(options)]);
    const result = optimizeHere(source, options);
    post({ kind: "result", result }, [result.binary.buffer]);
  } catch (thrown) {
    const error =
      thrown instanceof WhittleError ? thrown : new WhittleError("internal", messageOf(thrown));
    post({ kind: "refusal", code: error.code, message: error.message, details: detailsOf(error) });
  }
}
