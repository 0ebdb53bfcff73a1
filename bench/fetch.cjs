// Twenty clients, each fetching 500 small JSON answers from a loopback server.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(500);
const server = require('node:http').createServer((request, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ id: Number(request.url.slice(1)) }));
});

server.listen(0, '127.0.0.1', async () => {
  let total = 0;
  const client = async () => {
    for (let i = 0; i < COUNT; i++) {
      const response = await fetch(`http://127.0.0.1:${server.address().port}/${i}`);
      const { id } = await response.json();
      total += id;
    }
  };
  await Promise.all(Array.from({ length: 20 }, client));
  server.close(() => console.log(total));
});
