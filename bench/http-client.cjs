// Twenty clients, each posting 1,500 small bodies over a kept-alive connection to an echo server.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(1500);
const http = require('node:http');
const server = http.createServer((request, response) => request.pipe(response));

function post(body) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: server.address().port, method: 'POST' };
    const request = http.request(options, (response) => {
      let size = 0;
      response.on('data', (piece) => {
        size += piece.length;
      });
      response.on('end', () => resolve(size));
    });
    request.on('error', reject).end(body);
  });
}

server.listen(0, '127.0.0.1', async () => {
  let total = 0;
  const client = async () => {
    for (let i = 0; i < COUNT; i++) {
      const size = await post(`message ${i}`);
      total += size;
    }
  };
  await Promise.all(Array.from({ length: 20 }, client));
  server.close(() => console.log(total));
});
