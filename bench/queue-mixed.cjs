// A job queue that passes through every kind of callback.
const { scaled } = require('./support/scale.cjs');

let left = scaled(1_000_000);
let sum = 0;
function take() {
  if (left-- <= 0) return;
  const job = { id: left };
  process.nextTick(() => {
    Promise.resolve(job).then(({ id }) => {
      sum += id % 7;
      queueMicrotask(() => setImmediate(take));
    });
  });
}
for (let i = 0; i < 50; i++) take();
process.on('exit', () => console.log(sum));
