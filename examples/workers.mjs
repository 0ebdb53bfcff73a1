// A worker has a thread and a loop of its own. This one never leaves its first callback until the
// main thread's timer has run, which on one thread would be a deadlock.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

if (isMainThread) {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), { workerData: stop });
  worker.on('message', (text) => console.log(`worker: ${text}`));
  worker.once('message', () => {
    setTimeout(() => {
      console.log('main: a timer, while the worker is busy');
      Atomics.store(stop, 0, 1);
    }, 10);
  });
} else {
  parentPort.postMessage('busy');
  while (Atomics.load(workerData, 0) === 0);
  parentPort.postMessage('done');
}
