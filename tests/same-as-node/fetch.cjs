const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { gzipSync } = require('node:zlib');

const routes = {
  async '/echo'(request, response) {
    const { method, headers } = request;
    const framing = headers['content-length'] ?? headers['transfer-encoding'];
    response.end(JSON.stringify([method, framing, headers['user-agent'], await text(request)]));
  },
  '/form': (request, response) =>
    request.pipe(response.setHeader('Content-Type', request.headers['content-type'])),
  '/moved': (_, response) => response.writeHead(303, { Location: '/echo' }).end('see'),
  '/zipped': (_, response) => response.setHeader('Content-Encoding', 'gzip').end(gzipSync('zip')),
  '/large': (_, response) => response.end(Buffer.alloc(5_000_000)),
  '/dropped': (request) => request.socket.destroy(),
  '/cut': (request, response) => response.write('part', () => request.socket.end()),
  '/open': (_, response) => response.write('part'),
};
const server = http.createServer((request, response) => routes[request.url](request, response));
const explain = (error) => [error.name, error.message, error.cause?.code];

(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const show = async (path, init, read = (response) => response.text()) =>
    console.log(
      path,
      await fetch(origin + path, init)
        .then(read)
        .catch(explain),
    );

  await show('/echo', { method: 'POST' });
  await show('/echo', { method: 'DELETE', body: 'é' });
  await show('/echo', { method: 'PUT', body: new Blob(['a', 'b']).stream(), duplex: 'half' });
  await show('/echo', { method: 'PUT', body: 'a', headers: { 'transfer-encoding': 'chunked' } });
  await show('/moved', { method: 'POST', body: 'a' });
  await show('/zipped');
  await show('/large', {}, async (response) => (await response.bytes()).length);
  await show('/dropped');
  await show('/cut');
  const form = new FormData();
  form.set('file', new File(['contents'], 'a.txt'));
  await show('/form', { method: 'POST', body: form }, async (response) =>
    (await response.formData()).get('file').text(),
  );
  const controller = new AbortController();
  await show('/open', { signal: controller.signal }, (response) => {
    const reading = response.text();
    controller.abort();
    return reading;
  });
  server.close().closeAllConnections();
})();
