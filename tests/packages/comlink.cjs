// Remote objects over message ports: calls, classes, callbacks, transfers and errors.
const { isMainThread, parentPort, Worker } = require('node:worker_threads');
const Comlink = require('comlink');
const nodeEndpoint = require('comlink/dist/umd/node-adapter.js');

class Counter {
  count = 0;

  add(amount) {
    this.count += amount;
  }
}

const service = {
  Counter,
  total: (bytes) => bytes.reduce((sum, each) => sum + each),
  callBack: (callback) => callback('from the worker'),
  fail() {
    throw new Error('remote failure');
  },
};

async function main() {
  const worker = new Worker(__filename);
  const remote = Comlink.wrap(nodeEndpoint(worker));
  const counter = await new remote.Counter();
  await Promise.all([counter.add(2), counter.add(3)]);
  console.log(await counter.count);
  counter[Comlink.releaseProxy]();

  const bytes = new Uint8Array([1, 2, 3]);
  console.log(await remote.total(Comlink.transfer(bytes, [bytes.buffer])), bytes.length);
  console.log(await remote.callBack(Comlink.proxy((text) => text.toUpperCase())));
  await remote.fail().catch((error) => console.log(error.message));
  console.log(await worker.terminate());
}

if (isMainThread) main();
else Comlink.expose(service, nodeEndpoint(parentPort));
