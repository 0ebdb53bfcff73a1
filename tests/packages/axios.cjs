const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { gzipSync } = require('node:zlib');
const axios = require('axios');

const server = require('node:http').createServer(async (request, response) => {
  const { url, method, headers } = request;
  const seen = JSON.stringify({
    url,
    method,
    body: await text(request),
    auth: headers.authorization,
  });
  if (url === '/moved') response.writeHead(307, { Location: '/here' }).end();
  else if (url === '/zipped') response.setHeader('Content-Encoding', 'gzip').end(gzipSync(seen));
  else if (url !== '/silent') response.writeHead(url === '/missing' ? 404 : 200).end(seen);
});

(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  for (const adapter of ['http', 'fetch']) {
    const client = axios.create({ baseURL, adapter, proxy: false });
    const show = (pending) =>
      pending.then(
        ({ data }) => console.log(data),
        ({ code, status }) => console.log(code, status),
      );
    await show(client.get('/a', { params: { q: 'x y' }, auth: { username: 'u', password: 'p' } }));
    await show(client.post('/moved', { a: 1 }));
    await show(client.get('/zipped'));
    await show(client.get('/missing'));
    await show(client.get('/silent', { timeout: 20 }));
  }
  server.close().closeAllConnections();
})();
