// Short connections, twenty at a time, each with one request and one reply.
const net = require('node:net');
const { scaled } = require('./support/scale.cjs');

let left = scaled(6000);
let bytes = 0;
const server = net.createServer((socket) => socket.once('data', (chunk) => socket.end(chunk)));
async function client() {
  while (left-- > 0) {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.write('PING\n');
    for await (const chunk of socket) bytes += chunk.length;
  }
}
server.listen(0, '127.0.0.1', async () => {
  await Promise.all(Array.from({ length: 20 }, client));
  server.close(() => console.log(bytes));
});
