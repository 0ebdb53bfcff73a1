// A fastify app that answers with a little JSON. Prints its port once it listens.
const { createRequire } = require('node:module');
const app = createRequire(`${__dirname}/../../tests/packages/`)('fastify')();

app.get('/items/:id', async (request) => ({ path: request.url, host: request.headers.host }));
app.listen({ port: 0, host: '127.0.0.1' }, () => console.log(String(app.server.address().port)));
