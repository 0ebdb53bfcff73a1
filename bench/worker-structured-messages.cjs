// Pages of fifty records sent to a worker thread and back, 16 in flight.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(5000);
if (isMainThread) {
  const rows = Array.from({ length: 50 }, (_, id) => ({
    id,
    name: `row ${id}`,
    tags: ['new', 'open'],
    place: { x: id / 3, y: -id },
  }));
  const worker = new Worker(__filename);
  let sent = 0;
  let received = 0;
  let sum = 0;
  const send = () => worker.postMessage({ page: sent++, at: new Date(0), rows });
  worker.on('message', (reply) => {
    sum += reply.page + reply.rows.length;
    if (sent < COUNT) send();
    if (++received < COUNT) return;
    console.log(sum);
    worker.terminate();
  });
  while (sent < 16) send();
} else {
  parentPort.on('message', (page) => parentPort.postMessage(page));
}
