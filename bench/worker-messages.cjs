// Jobs sent to a worker thread, 64 in flight.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(300_000);
if (isMainThread) {
  const worker = new Worker(__filename);
  let sent = 0,
    received = 0,
    sum = 0;
  const send = () => worker.postMessage({ id: sent++, op: 'double' });
  worker.on('message', (reply) => {
    sum += reply.value;
    if (sent < COUNT) send();
    if (++received === COUNT) {
      console.log(sum);
      worker.terminate();
    }
  });
  while (sent < 64) send();
} else {
  parentPort.on('message', (job) => parentPort.postMessage({ id: job.id, value: job.id * 2 }));
}
