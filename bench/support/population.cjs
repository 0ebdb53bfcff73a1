// population.cjs KIND COUNT: that many timers, connections or workers, all alive at once.
const { once } = require('node:events');
const net = require('node:net');
const { Worker } = require('node:worker_threads');

const [kind, count] = process.argv.slice(2);
const many = (make) => Array.from({ length: count }, (_, index) => make(index));

const kinds = {
  timers() {
    const timers = many((index) => setTimeout(() => {}, 60_000 + index));
    for (const timer of timers) timer.refresh();
    many((index) => setTimeout(() => clearTimeout(timers[index]), index % 100));
  },
  async connections() {
    const server = net.createServer((socket) => socket.pipe(socket)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const sockets = [];
    while (sockets.length < count) {
      sockets.push(net.connect(server.address().port, '127.0.0.1'));
      await once(sockets.at(-1), 'connect');
    }
    await Promise.all(sockets.map((socket) => socket.write('ping') && once(socket, 'data')));
    for (const socket of sockets) socket.end();
    server.close();
  },
  async workers() {
    const ECHO =
      "const { parentPort: port } = require('node:worker_threads'); port.on('message', (m) => port.postMessage(m));";
    const workers = many(() => new Worker(ECHO, { eval: true }));
    for (const worker of workers) worker.postMessage('ping');
    await Promise.all(workers.map((worker) => once(worker, 'message')));
    for (const worker of workers) worker.terminate();
  },
};
kinds[kind]();
