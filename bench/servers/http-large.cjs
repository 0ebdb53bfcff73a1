// A node:http server that answers with a page of 100 KB. Prints its port once it listens.
const rows = Array.from({ length: 4000 }, (_, id) => `<li>item number ${id}</li>`).join('\n');

const server = require('node:http').createServer((request, response) => {
  response.setHeader('Content-Type', 'text/html');
  response.end(`<h1>${request.method}</h1><ul>${rows}</ul>`);
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
