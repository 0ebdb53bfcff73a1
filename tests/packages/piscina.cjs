// A pool of workers: queued tasks, transfers, failures and cancellation.
const Piscina = require('piscina');

if (Piscina.isWorkerThread) {
  module.exports = {
    square: (number) => number ** 2,
    fill: (size) => Piscina.move(new Uint8Array(size).fill(Piscina.workerData.filler)),
    fail() {
      throw new RangeError('out of reach');
    },
    spin(started) {
      started.postMessage('spinning');
      for (;;);
    },
  };
} else {
  main();
}

async function main() {
  const pool = new Piscina({
    filename: __filename,
    minThreads: 1,
    maxThreads: 2,
    workerData: { filler: 7 },
  });
  const numbers = Array.from({ length: 200 }, (_, index) => index);
  const squares = await Promise.all(numbers.map((each) => pool.run(each, { name: 'square' })));
  console.log(squares.reduce((sum, each) => sum + each));
  console.log(await pool.run(3, { name: 'fill' }));
  await pool.run(null, { name: 'fail' }).catch((error) => console.log(`${error}`));

  const controller = new AbortController();
  const { port1, port2 } = new MessageChannel();
  port1.once('message', () => controller.abort());
  await pool
    .run(port2, { name: 'spin', signal: controller.signal, transferList: [port2] })
    .catch((error) => console.log(error.name));
  console.log(await pool.run(9, { name: 'square' }), pool.histogram.runTime.max > 0);
  await pool.destroy();
}
