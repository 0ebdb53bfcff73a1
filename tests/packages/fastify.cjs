const { Readable } = require('node:stream');
const app = require('fastify')();

const body = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };
app.addHook('onResponse', async (request, reply) =>
  answered.push(`${request.url} ${reply.statusCode}`),
);
app.post('/greet', { schema: { body } }, async (request) => ({ hello: request.body.name }));
app.get('/stream', (_, reply) => reply.send(Readable.from(['one ', 'two'])));
const answered = [];

(async () => {
  const origin = await app.listen({ port: 0, host: '127.0.0.1' });
  const headers = { 'content-type': 'application/json' };
  for (const [path, init] of [
    ['/greet', { method: 'POST', headers, body: '{"name":"Ñ"}' }],
    ['/greet', { method: 'POST', headers, body: '{}' }],
    ['/stream'],
    ['/missing'],
  ]) {
    const response = await fetch(origin + path, init);
    console.log(response.status, response.headers.get('transfer-encoding'), await response.text());
  }
  const injected = await app.inject({ method: 'POST', url: '/greet', payload: { name: 'mock' } });
  console.log(injected.statusCode, injected.headers['content-length'], injected.json());
  await app.close();
  console.log(answered);
})();
