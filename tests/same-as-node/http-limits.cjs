// Input just within each limit of docs/http.md is served, and input past it is refused.
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const server = http.createServer((request, response) => {
  const [, kind, number] = request.url.split('/');
  if (kind === 'hops' && number > 0) response.writeHead(302, { Location: `/hops/${number - 1}` });
  if (kind === 'long') response.setHeader('A', 'a'.repeat(number));
  request.resume().on('end', () => response.end(`${Object.keys(request.headers).length} fields`));
});

const head = (target, fields = '') =>
  `POST ${target} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${fields}\r\n`;
const chunked = (body) => head('/', 'Transfer-Encoding: chunked\r\n') + body;
const fields = (count) => Array.from({ length: count }, (_, at) => `a${at}: b\r\n`).join('');
const REQUESTS = {
  target: (size) => head(`/${'a'.repeat(size)}`),
  field: (size) => head('/', `A: ${'a'.repeat(size)}\r\n`),
  trailer: (size) => chunked(`0\r\nA: ${'a'.repeat(size)}\r\n\r\n`),
  extension: (size) => chunked(`1;${'a'.repeat(size)}\r\nb\r\n0\r\n\r\n`),
};

server.listen(0, '127.0.0.1', async () => {
  const { port } = server.address();
  const show = async (name, request) => {
    const socket = net.connect(port, '127.0.0.1');
    socket.write(request);
    const lines = (await text(socket)).split('\r\n');
    console.log(name, lines[0], lines.at(-1));
  };
  for (const [name, make] of Object.entries(REQUESTS)) {
    for (const size of [16_000, 17_000]) await show(`${name} ${size}`, make(size));
  }
  for (const count of [998, 999, 1500]) await show(`${count + 2} fields`, head('/', fields(count)));
  await show('length', head('/', `Content-Length: ${2n ** 64n}\r\n`));
  for (const path of ['/hops/20', '/hops/21', '/long/16000', '/long/17000']) {
    const outcome = await fetch(`http://127.0.0.1:${port}${path}`).then(
      async (response) => (await response.text()) && response.status,
      ({ cause }) => cause.code ?? cause.message,
    );
    console.log(path, outcome);
  }
  server.close().closeAllConnections();
});
