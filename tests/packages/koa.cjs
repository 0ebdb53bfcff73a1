const { once } = require('node:events');
const { Readable } = require('node:stream');
const Koa = require('koa');

const app = new Koa().on('error', (error) => console.log('reported', error.message));
app.use(async (context, next) => {
  await next();
  context.set('X-Kind', context.type);
});
app.use((context) => {
  if (context.path === '/json') context.body = { query: context.query, ip: context.ip };
  if (context.path === '/stream') context.body = Readable.from(['a', 'b']);
  if (context.path === '/teapot') context.throw(418);
});

(async () => {
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  for (const path of ['/json?a=1&a=2', '/stream', '/teapot', '/missing']) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`);
    console.log(response.status, response.headers.get('x-kind'), await response.text());
  }
  server.close();
})();
