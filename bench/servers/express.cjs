// An express app that answers with a little JSON. Prints its port once it listens.
const { createRequire } = require('node:module');
const express = createRequire(`${__dirname}/../../tests/packages/`)('express');

const app = express();
app.get('/items/:id', (request, response) => {
  response.json({ path: request.path, host: request.hostname });
});
const server = app.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
