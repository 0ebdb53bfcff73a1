// A server's memory with 10,000 loopback connections that have each sent once. Needs --expose-gc.
const { fork } = require('node:child_process');
const net = require('node:net');

const CONNECTIONS = 10_000;

function residentMB() {
  globalThis.gc();
  return Math.round(process.memoryUsage().rss / 2 ** 20);
}

function serve() {
  let heard = 0;
  let before;
  const server = net.createServer((socket) => {
    socket.on('data', () => {
      if (++heard < CONNECTIONS) return;
      console.log(`${before} MB resident before, ${residentMB()} MB after`);
      process.exit();
    });
  });
  server.listen(0, '127.0.0.1', () => {
    fork(__filename, [server.address().port]);
    before = residentMB();
  });
}

function dial(port, left) {
  if (left === 0) return;
  const socket = net.connect(port, '127.0.0.1', () => dial(port, left - 1));
  socket.on('error', () => process.exit()).write('hello');
}

if (process.send) dial(process.argv[2], CONNECTIONS);
else serve();
