const { once } = require('node:events');
const express = require('express');

const app = express().use(express.json({ limit: 100 }));
app.get('/users/:id', (request, response) => {
  response
    .cookie('a', '1')
    .cookie('b', '2')
    .json({ id: request.params.id, ...request.query });
});
app.post('/echo', (request, response) => response.status(201).send(request.body));
app.get('/old', (_, response) => response.redirect('/users/7'));
app.get('/file', (_, response) => response.sendFile(__filename, { dotfiles: 'allow' }));
app.get('/fail', async () => Promise.reject(new Error('broken')));
app.use((error, _request, response, _next) =>
  response.status(error.status ?? 500).end(error.message),
);

(async () => {
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const show = async (path, init) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
    const { status, headers } = response;
    console.log(
      path,
      status,
      headers.get('content-type'),
      headers.getSetCookie(),
      await response.text(),
    );
    return headers;
  };
  const post = (body) => ({
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json' },
  });
  const etag = (await show('/users/1?tab=é')).get('etag');
  await show('/users/1?tab=é', {
    headers: { 'if-none-match': etag, 'cache-control': 'max-age=9' },
  });
  await show('/echo', post('{"a":[1,2]}'));
  await show('/echo', post(JSON.stringify(['x'.repeat(200)])));
  await show('/old');
  await show('/file', { headers: { range: 'bytes=0-13' } });
  await show('/fail');
  await show('/missing', { method: 'HEAD' });
  server.close();
})();
