// Connections, their failures and their options, over TCP and Unix sockets.
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');

const LOOPBACK = '127.0.0.1';
const failureOf = async (emitter) => (await once(emitter, 'error'))[0];
const textOf = async (socket) => Buffer.concat(await socket.toArray()).toString();

async function withServer(options, onConnection, use) {
  const server = net.createServer(options, onConnection);
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address();
  await use((more) => net.connect({ host: LOOPBACK, port, ...more }), server);
  await once(server.close(), 'close');
  return port;
}

const echo = (socket) => socket.pipe(socket);

async function encodings(dial) {
  const client = dial();
  client.cork();
  for (const [text, encoding] of [
    ['ñ'],
    ['c3b1', 'hex'],
    ['w7E=', 'base64'],
    ['\xc3\xb1', 'latin1'],
  ]) {
    client.write(text, encoding);
  }
  client.end(new Uint8Array([33]));
  console.log(client.bytesWritten, client.readyState, await textOf(client), client.bytesRead);
}

async function largeWrites(dial) {
  const payload = Buffer.alloc(8_000_003, 'abcdefg');
  const client = dial();
  client.write(payload);
  client.write(payload.toString());
  const echoed = Buffer.concat(await client.end().toArray());
  console.log('large', echoed.equals(Buffer.concat([payload, payload])));
}

async function chunksOwnTheirMemory(dial) {
  const client = dial();
  for (const size of [1, 64, 65, 900]) {
    client.write(Buffer.alloc(size, size));
    const [chunk] = await once(client, 'data');
    const moved = new Uint8Array(chunk.buffer.transfer());
    console.log(moved.length, moved.at(-1), chunk.length);
  }
  await once(client.end(), 'close');
}

async function ownBuffer(dial) {
  const parts = [];
  const callback = (size, buffer) => {
    parts.push(buffer.toString('latin1', 0, size));
    setImmediate(() => client.resume());
    return false;
  };
  const client = dial({ onread: { buffer: Buffer.alloc(4), callback } }).end('0123456789');
  await once(client, 'close');
  console.log(parts);
}

async function secondAddress(dial) {
  const addresses = ['127.0.0.2', LOOPBACK].map((address) => ({ address, family: 4 }));
  const client = dial({
    host: 'two.test',
    lookup: (_host, _options, done) => done(null, addresses),
  });
  client.on('connectionAttemptFailed', (address, _port, _family, error) =>
    console.log(address, error.code),
  );
  await once(client, 'connect');
  console.log(client.remoteAddress, client.autoSelectFamilyAttemptedAddresses.length);
  await textOf(client.end());
}

async function reconnects(dial, server) {
  const client = dial().end('first').resume();
  await once(client, 'close');
  console.log(await textOf(client.connect(server.address().port, LOOPBACK).end('second')));
}

async function blocked(dial) {
  const blockList = new net.BlockList();
  blockList.addSubnet('127.0.0.0', 8);
  console.log(
    (await failureOf(dial({ blockList }))).code,
    blockList.check('::ffff:7f00:9', 'ipv6'),
  );
}

async function unixSocket() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'net-'));
  const file = path.join(folder, 'app.sock');
  console.log((await failureOf(net.connect(file))).code);
  const server = net.createServer(echo).listen(file);
  console.log((await failureOf(net.createServer().listen(file))).code);
  console.log(await textOf(net.connect(file).end('unix')), server.address() === file);
  await once(server.close(), 'close');
  console.log(fs.readdirSync(folder));
  fs.rmdirSync(folder);
}

async function main() {
  for (const use of [
    encodings,
    largeWrites,
    chunksOwnTheirMemory,
    ownBuffer,
    secondAddress,
    reconnects,
    blocked,
  ]) {
    await withServer({}, echo, use);
  }
  const answerLate = (socket) =>
    socket.resume().on('end', () => setImmediate(() => socket.end('half open')));
  await withServer({ allowHalfOpen: true }, answerLate, async (dial) =>
    console.log(await textOf(dial().end())),
  );
  const reset = (socket) => socket.once('data', () => socket.resetAndDestroy());
  const port = await withServer({}, reset, async (dial) => {
    const client = dial();
    client.write('?');
    console.log((await failureOf(client)).message);
  });
  const { message, syscall } = await failureOf(net.connect(port, LOOPBACK));
  console.log(message.replace(port, 'PORT'), syscall);
  await unixSocket();
  const texts = [
    '1.2.3.4',
    '1.2.3',
    '1.2.3.4.',
    '01.2.3.4',
    '256.1.1.1',
    '::',
    '1::2::3',
    'fe80::1%eth0',
    '::1%',
    '::ffff:1.2.3.4',
    '::1\0',
    '',
  ];
  console.log(
    texts.map(net.isIP).join(''),
    new net.SocketAddress({ address: '0:0::01', family: 'ipv6' }),
  );
}

main();
