// Runs on a Node that has JavaScript Promise Integration.

async function start(binary) {
  const waiting = [];
  const wait = new WebAssembly.Suspending(() => new Promise((resume) => waiting.push(resume)));
  const abort = () => {
    throw new Error("The program aborted");
  };
  const { instance } = await WebAssembly.instantiate(binary, { env: { abort }, host: { wait } });
  return { exports: instance.exports, resumeOldest: (result) => waiting.shift()(result) };
}

/** Keeps `width` requests suspended, always resumes the oldest, and returns the last total. */
export async function serveInOrderOfArrival(binary, width, rounds) {
  const { exports, resumeOldest } = await start(binary);
  const request = WebAssembly.promising(exports.request);
  exports.open(0);

  let total;
  for (let round = 0; round < rounds; round++) {
    const requests = Array.from({ length: width }, () => request(0));
    for (const pending of requests) {
      resumeOldest(1);
      total = await pending;
    }
  }
  return total;
}

/** Suspends two calls, and ends the older one first. */
export async function endOlderFirst(binary) {
  const { exports, resumeOldest } = await start(binary);
  const request = WebAssembly.promising(exports.requestAlone);
  const [older, younger] = [request(false), request(true)];
  resumeOldest(11);
  const first = await older;
  resumeOldest(22);
  return [first, await younger];
}
