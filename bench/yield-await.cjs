// A hundred async jobs that yield to the loop between chunks: a task and a microtask each time.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(20_000);
const pause = () => new Promise((resolve) => setImmediate(resolve));
async function job() {
  let chunks = 0;
  while (chunks < COUNT) {
    await pause();
    chunks++;
  }
  return chunks;
}
Promise.all(Array.from({ length: 100 }, job)).then((all) =>
  console.log(all.reduce((a, b) => a + b)),
);
