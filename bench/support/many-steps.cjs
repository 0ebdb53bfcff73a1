// A little under 100,000 steps of several kinds on two threads, with a line of output for each round.
const { isMainThread, parentPort, Worker } = require('node:worker_threads');

const ROUNDS = 16_600;

async function converse() {
  const worker = new Worker(__filename);
  for (let round = 0; round < ROUNDS; round++) {
    setTimeout(function expire() {}, 1000);
    process.nextTick(function report() {
      console.log(`round ${round}`);
    });
    setImmediate(function send() {
      worker.postMessage(round);
    });
    await new Promise((resolve) => worker.once('message', resolve));
  }
  await worker.terminate();
}

if (isMainThread) converse();
else parentPort.on('message', (round) => parentPort.postMessage(round));
