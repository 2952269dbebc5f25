// Runs on a Node that has JavaScript Promise Integration.

/** Keeps `width` requests suspended, always resumes the oldest, and returns the last total. */
export async function serveInOrderOfArrival(binary, width, rounds) {
  const waiting = [];
  const wait = new WebAssembly.Suspending(() => new Promise((resume) => waiting.push(resume)));
  const abort = () => {
    throw new Error("The program aborted");
  };
  const { instance } = await WebAssembly.instantiate(binary, { env: { abort }, host: { wait } });
  const request = WebAssembly.promising(instance.exports.request);
  instance.exports.open(0);

  let total;
  for (let round = 0; round < rounds; round++) {
    const requests = Array.from({ length: width }, () => request(0));
    for (const pending of requests) {
      waiting.shift()(1);
      total = await pending;
    }
  }
  return total;
}
