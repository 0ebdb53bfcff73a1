// The bytes that a server sends for each way of answering, and the events that it sees.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');

const log = [];
const handlers = {
  whole: (_, response) => response.setHeader('A', ['1', '2']).end('héllo'),
  chunked(_, response) {
    response.writeHead(200, ['Trailer', 'Sum']).write(Buffer.from('ab'));
    response.addTrailers({ Sum: 3 });
    setImmediate(() => response.end('63', 'hex'));
  },
  // Lines are Latin-1 and text is UTF-8, however they are joined for sending.
  async accented(_, response) {
    response.writeHead(200, { A: 'é', Trailer: 'B' }).addTrailers({ B: 'é' });
    for (const piece of [[Buffer.from('a')], ['é\ud83d'], ['é', 'latin1']]) {
      response.write(...piece);
      await new Promise(setImmediate);
    }
    response.end(`é${'x'.repeat(40_000)}`);
  },
  joined(_, response) {
    response.write('a', (error) => log.push(`first ${error}`));
    response.write(Buffer.from('b'));
    response.write('');
    response.write('é');
    process.nextTick(() => {
      response.write('c', (error) => log.push(`second ${error}`));
      response.end(Buffer.from('d'), () => log.push('ended'));
    });
  },
  measured(_, response) {
    response.setHeader('Content-Length', 40_003).write('é');
    response.write('x'.repeat(40_000));
    response.end('!');
  },
  abandoned(_, response) {
    response.write('a', (error) => log.push(error.code));
    response.destroy();
  },
  empty: (_, response) => response.writeHead(204).end('ignored'),
  large: (_, response) => response.end('x'.repeat(100_000)),
  early(_, response) {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    response.end();
  },
  async echo(request, response) {
    const body = await text(request);
    response.end(JSON.stringify([request.headers, request.rawHeaders, body, request.trailers]));
  },
  // The stream of a request is built on first use, which must not show.
  late(request, response) {
    response.end((error) => log.push(`callback ${error}`));
    process.nextTick(() => request.on('close', () => log.push('request close')));
  },
  listening(request, response) {
    for (const name of ['end', 'close']) request.on(name, () => log.push(`request ${name}`));
    for (const name of ['finish', 'close']) response.on(name, () => log.push(`response ${name}`));
    response.end();
  },
  later(request, response) {
    response.end();
    setImmediate(() => log.push([request.readableEnded, request.destroyed, response.closed]));
  },
};
const server = http.createServer((request, response) => {
  response.sendDate = false;
  handlers[request.url.slice(1)](request, response);
});

const head = (line, ...fields) => `${[line, 'Host: a', ...fields].join('\r\n')}\r\n\r\n`;
const CLOSE = 'Connection: close';
const REPEATS = ['Cookie: a', 'cookie: b', 'Age: 1', 'Age: 2', 'X: 1', 'x: 2', 'constructor: 3'];
const conversations = [
  ...['joined', 'measured', 'abandoned'].map((name) => head(`GET /${name} HTTP/1.1`, CLOSE)),
  ...['whole', 'chunked', 'accented', 'empty', 'early', 'late', 'listening', 'later'].map((name) =>
    head(`GET /${name} HTTP/1.1`, CLOSE),
  ),
  head('GET /whole HTTP/1.1') + head('HEAD /whole HTTP/1.1') + head('GET /large HTTP/1.0'),
  `${head('PUT /echo HTTP/1.1', CLOSE, ...REPEATS, 'Transfer-Encoding: chunked')}1\r\na\r\n0\r\nT: 1\r\n\r\n`,
  `${head('PUT /echo HTTP/1.1', CLOSE, 'Expect: 100-continue', 'Content-Length: 1')}a`,
  'GET /whole HTTP/1.1\r\nHost: a\r\n\rZ\r\n',
  head('GET /whole HTTP/1.1', 'A: b\r\n folded'),
];

server.listen(0, '127.0.0.1', async () => {
  for (const sent of conversations) {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.write(sent);
    const received = (await buffer(socket)).toString('latin1');
    await new Promise(setImmediate);
    console.log(JSON.stringify(received.replace(/x{99,}/, (run) => run.length)), log.splice(0));
  }
  await once(server.close(), 'close');
});
