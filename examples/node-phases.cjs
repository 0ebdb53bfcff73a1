// One turn of Node's loop, seen from a callback in its poll phase. Each is asked for in the reverse
// of the order in which it runs.
const net = require('node:net');

const server = net.createServer((socket) => {
  console.log('poll: a connection');
  setTimeout(() => {
    console.log('timers: setTimeout');
    server.close();
  }, 0);
  socket.destroy().on('close', () => console.log("close: the socket's close event"));
  setImmediate(() => console.log('check: setImmediate'));
  queueMicrotask(() => console.log('  microtask'));
  process.nextTick(() => console.log('  tick'));
});

server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));
