// A ws server, with the package's own client and then with the global WebSocket.
const { once } = require('node:events');
const ws = require('ws');

const server = new ws.WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate: true });
server.on('connection', (peer) => {
  peer.send('welcome');
  peer.on('message', (data, binary) =>
    `${data}` === 'bye' ? peer.close(4000, 'done') : peer.send(data, { binary }),
  );
});

async function converse(Client) {
  const socket = new Client(`ws://127.0.0.1:${server.address().port}`, 'chat');
  socket.binaryType = 'arraybuffer';
  socket.onmessage = ({ data }) => console.log(typeof data === 'string' ? data : data.byteLength);
  socket.onopen = () => {
    console.log(socket.protocol, socket.extensions);
    for (const message of ['héllo', new Uint8Array(300_000), 'bye']) socket.send(message);
  };
  const { code, reason, wasClean } = await new Promise((resolve) => {
    socket.onclose = resolve;
  });
  console.log(code, reason, wasClean);
}

(async () => {
  await once(server, 'listening');
  await converse(ws.WebSocket);
  await converse(WebSocket);
  server.close();
})();
