// Stray stores land below this or in the last bytes, or trap.
const WATCHED_BYTES = 512;

/** Returns a function that runs an export on an input, and tells all that the host can see. */
function observerOf(binary) {
  const abort = (code) => {
    throw new Error(`abort ${code}`);
  };
  const growths = [];
  const env = { abort, grew: (index) => growths.push(index) };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env });
  const bytes = Buffer.from(exports.memory.buffer);
  const outcomeOf = (name, args) => {
    try {
      return exports[name](...args);
    } catch (error) {
      return error.name === "RuntimeError" ? "trap" : error.message;
    }
  };
  return (name, { args, words }) => {
    bytes.fill(0);
    new Int32Array(bytes.buffer).set(words);
    exports.g.value = 0;
    const outcome = outcomeOf(name, args);
    const watched = [bytes.subarray(0, WATCHED_BYTES), bytes.subarray(-16)];
    return [
      outcome,
      growths.splice(0),
      exports.g.value,
      ...watched.map((part) => part.toString("hex")),
    ].join(" ");
  };
}

/** The first function, with an input, on which two modules behave differently. */
export function findDifference(binaries, functions, inputs) {
  const [before, after] = binaries.map(observerOf);
  for (const [index, source] of functions.entries()) {
    const input = inputs.find((each) => before(index, each) !== after(index, each));
    if (input) return { source, input };
  }
  return undefined;
}
