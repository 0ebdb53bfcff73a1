// Buffers handed to a worker thread and back without a copy, 32 in flight.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(100_000);
const handOver = (port, job) => port.postMessage(job, [job.buffer]);
if (isMainThread) {
  const worker = new Worker(__filename);
  let received = 0;
  worker.on('message', (job) => {
    if (++received < COUNT) handOver(worker, job);
    else if (received === COUNT) worker.terminate().then(() => console.log(job.buffer.byteLength));
  });
  for (let id = 0; id < 32; id++) handOver(worker, { id, buffer: new ArrayBuffer(4096) });
} else {
  parentPort.on('message', (job) => handOver(parentPort, job));
}
