const { once } = require('node:events');
const { Server } = require('socket.io');
const { io } = require('socket.io-client');

const web = require('node:http').createServer();
const server = new Server(web);
server.on('connection', (peer) => {
  peer.join('room');
  peer.on('add', (a, b, answer) => answer(a + b, Buffer.from([a, b])));
  peer.on('shout', (text) => server.to('room').emit('heard', text));
});

(async () => {
  await once(web.listen(0, '127.0.0.1'), 'listening');
  for (const transports of [['polling'], ['websocket'], ['polling', 'websocket']]) {
    const client = io(`http://127.0.0.1:${web.address().port}`, { transports, forceNew: true });
    if (transports.length > 1) await once(client.io.engine, 'upgrade');
    console.log(await new Promise((resolve) => client.emit('add', 2, 3, (...all) => resolve(all))));
    console.log(await once(client.emit('shout', 'hi'), 'heard'), client.io.engine.transport.name);
    client.close();
  }
  await server.close();
})();
