// What HTTP does on bucle alone. tests/same-as-node has what it shares with Node.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './support/run.mjs';

/** Runs `client(port)` against a server with `handler`, in virtual time. Both go as source text. */
async function output(handler, client) {
  const source = `const server = require('node:http').createServer(${handler});
    server.listen(0, '127.0.0.1', async () => {
      await (${client})(server.address().port);
      server.close().closeAllConnections();
    });`;
  const { stdout, stderr } = await run(['--clock', 'virtual', '--expose-gc', '-e', source]);
  assert.equal(stderr, '');
  return stdout;
}

test('the Date header and the keep-alive timeout follow the virtual clock', async () => {
  const printed = await output(
    (_, response) => response.end(),
    async (port) => {
      const { once } = require('node:events');
      await require('node:timers/promises').setTimeout(86_400_000);
      const socket = require('node:net').connect(port, '127.0.0.1');
      socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
      const [reply] = await once(socket, 'data');
      const answered = Date.now();
      console.log(Math.abs(answered - Date.parse(/Date: (.*)/.exec(reply)[1])) < 2000);
      await once(socket, 'close');
      console.log(Math.round((Date.now() - answered) / 1000));
    },
  );
  assert.equal(printed, 'true\n6\n');
});

test('fetch gives up on a server that never answers', async () => {
  const printed = await output(
    () => {},
    async (port) => {
      const error = await fetch(`http://127.0.0.1:${port}`).catch((caught) => caught);
      console.log(error.cause.code, Math.round(performance.now() / 60_000));
    },
  );
  assert.equal(printed, 'UND_ERR_HEADERS_TIMEOUT 5\n');
});

test('EventSource reconnects with the last id', async () => {
  const printed = await output(
    (request, response) => {
      response.setHeader('Content-Type', 'text/event-stream');
      response.end(`id: 4\ndata: after ${request.headers['last-event-id']}\n\n`);
    },
    async (port) => {
      const source = new EventSource(`http://127.0.0.1:${port}`);
      for (let count = 0; count < 2; count++) {
        const event = await new Promise((resolve) => {
          source.onmessage = resolve;
        });
        console.log(event instanceof MessageEvent, event.data);
      }
      source.close();
    },
  );
  assert.equal(printed, 'true after undefined\ntrue after 4\n');
});

test('a header value that changes after it was set cannot add a line', async () => {
  const printed = await output(
    (_, response) => {
      const values = ['sound'];
      response.setHeader('A', values);
      values.push('a\r\nB: c');
      try {
        response.end();
      } catch (error) {
        response.setHeader('A', error.code).end();
      }
    },
    async (port) => {
      const { headers } = await fetch(`http://127.0.0.1:${port}`);
      console.log(headers.get('a'), headers.get('b'));
    },
  );
  assert.equal(printed, 'ERR_INVALID_CHAR null\n');
});

test('a proxy gets plain requests whole, and is skipped for an exempt host', async () => {
  const printed = await output(
    (request, response) => response.end(`${request.url} ${request.headers['proxy-authorization']}`),
    async (port) => {
      const http_proxy = `http://u:p@127.0.0.1:${port}`;
      require('node:http').setGlobalProxyFromEnv({ http_proxy, no_proxy: '127.0.0.1' });
      for (const url of ['http://localhost:8/a', `http://127.0.0.1:${port}/b`]) {
        console.log(await (await fetch(url)).text());
      }
    },
  );
  assert.equal(printed, 'http://localhost:8/a Basic dTpw\n/b undefined\n');
});

test('a response that is dropped unfinished gives up its connection', async () => {
  const printed = await output(
    (_, response) => response.on('close', () => process.emit('hungUp')).write('part'),
    async (port) => {
      await fetch(`http://127.0.0.1:${port}`).then(() => {});
      const collecting = setInterval(globalThis.gc, 1000);
      await require('node:events').once(process, 'hungUp');
      clearInterval(collecting);
      console.log(performance.now() < 10_000);
    },
  );
  assert.equal(printed, 'true\n');
});

test('what a response has written is sent before its socket ends', async () => {
  const printed = await output(
    (_, response) => {
      response.setHeader('Content-Length', 4).write('kept');
      response.socket.end();
    },
    async (port) => console.log(await (await fetch(`http://127.0.0.1:${port}`)).text()),
  );
  assert.equal(printed, 'kept\n');
});
