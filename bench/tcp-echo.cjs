// Fifty loopback connections, each bouncing a 64-byte message 2,000 times.
const net = require('node:net');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(2000);
const server = net.createServer((socket) =>
  socket.setNoDelay().on('data', (chunk) => socket.write(chunk)),
);
server.listen(0, '127.0.0.1', () => {
  const message = Buffer.alloc(64, 1);
  let open = 50,
    total = 0;
  for (let i = 0; i < 50; i++) {
    let bytes = 0;
    const client = net.connect(server.address().port, '127.0.0.1', () =>
      client.setNoDelay().write(message),
    );
    client.on('data', (chunk) => {
      bytes += chunk.length;
      if (bytes === 64 * COUNT) client.end();
      else if (bytes % 64 === 0) client.write(message);
    });
    client.on('close', () => {
      total += bytes;
      if (--open === 0) server.close(() => console.log(total));
    });
  }
});
