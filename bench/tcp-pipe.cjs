// A bulk transfer through a proxy that pipes one socket to another.
const net = require('node:net');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { scaled } = require('./support/scale.cjs');

const listen = async (onSocket) => {
  const server = net.createServer(onSocket).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return () => net.connect(server.address().port, '127.0.0.1');
};
(async () => {
  const blocks = Array(scaled(8000)).fill(Buffer.alloc(64 * 1024, 1));
  const origin = await listen((socket) => Readable.from(blocks).pipe(socket));
  const proxy = await listen((socket) => origin().pipe(socket));
  let bytes = 0;
  for await (const chunk of proxy()) bytes += chunk.length;
  console.log(bytes);
})();
