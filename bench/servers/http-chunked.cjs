// A node:http server that writes its answer a line at a time. Prints its port once it listens.
const server = require('node:http').createServer((request, response) => {
  response.writeHead(200, { 'Content-Type': 'text/plain', 'Cache-Control': 'no-store' });
  for (let line = 0; line < 5; line++) response.write(`line ${line} of ${request.url}\n`);
  response.end();
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
