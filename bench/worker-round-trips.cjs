// One small request to a worker thread at a time, each awaited before the next.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(20_000);
if (isMainThread) {
  const worker = new Worker(__filename);
  worker.on('message', (count) => {
    if (count < COUNT) return worker.postMessage(count);
    console.log(count);
    worker.terminate();
  });
  worker.postMessage(0);
} else {
  parentPort.on('message', (count) => parentPort.postMessage(count + 1));
}
