// Forty short-lived workers, one after another.
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(40);
if (isMainThread) {
  let sum = 0;
  const spawn = (n) => {
    if (n === COUNT) return console.log(sum);
    new Worker(__filename, { workerData: n })
      .on('message', (value) => {
        sum += value;
      })
      .on('exit', () => spawn(n + 1));
  };
  spawn(0);
} else {
  parentPort.postMessage(workerData * 2);
}
