// Requests that each enter two stores and read them across awaits, ticks and immediates.
const { AsyncLocalStorage } = require('node:async_hooks');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(5000);
const request = new AsyncLocalStorage();
const span = new AsyncLocalStorage();
let sum = 0;

async function handle() {
  await null;
  sum += request.getStore() + span.getStore();
  await new Promise((resolve) => process.nextTick(resolve));
  sum += request.getStore();
  await new Promise((resolve) => setImmediate(resolve));
  sum += span.getStore();
}

async function main() {
  for (let batch = 0; batch < COUNT; batch++) {
    const running = [];
    for (let id = 0; id < 100; id++) running.push(request.run(id, () => span.run(1, handle)));
    await Promise.all(running);
  }
  console.log(sum);
}
main();
