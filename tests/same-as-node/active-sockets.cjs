// A referenced socket counts as active whether or not it is reading.
const { once } = require('node:events');
const net = require('node:net');

function show(when) {
  const sockets = process.getActiveResourcesInfo().filter((name) => name === 'TCPSocketWrap');
  console.log(when, sockets.length);
}

const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1', async () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  show('one paused');
  accepted.unref();
  show('one unreferenced');
  accepted.ref().resume();
  await new Promise(setImmediate);
  show('both reading');
  client.end();
  await Promise.all([once(client, 'close'), once(accepted, 'close')]);
  await new Promise(setImmediate);
  show('closed');
  server.close();
});
