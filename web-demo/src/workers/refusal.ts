import { WhittleError } from "whittle-wasm";

/** Only an error's message leaves a worker, so this puts a refusal's place into it. */
export function rethrowWithPlace(error: unknown): never {
  if (!(error instanceof WhittleError)) throw error;
  const { message, offset, line, column = 1, functionName, functionIndex } = error;
  const owner = functionName ?? functionIndex;
  const place = [
    ...(owner === undefined ? [] : [`in function ${owner}`]),
    ...(offset === undefined ? [] : [`at byte ${offset}`]),
    ...(line === undefined ? [] : [`at line ${line}, column ${column}`]),
  ];
  throw new Error(place.length > 0 ? `${message} (${place.join(", ")})` : message);
}
