// Serves HTTPS with the certificates in the current folder, until its standard input ends.
const fs = require('node:fs');
const https = require('node:https');

const pair = (name) => ({
  key: fs.readFileSync(`${name}.key`),
  cert: fs.readFileSync(`${name}.pem`),
});
const ca = fs.readFileSync('authority.pem');
const options = { ...pair('server'), ca, requestCert: true, rejectUnauthorized: false };

const server = https.createServer(options, async (request, response) => {
  const { socket } = request;
  let size = 0;
  for await (const piece of request) size += piece.length;
  const client = socket.authorized && socket.getPeerCertificate().subject.CN;
  response.end(
    JSON.stringify({ size, client, name: socket.servername, alpn: socket.alpnProtocol }),
  );
});
server.addContext('*.other.test', { ...pair('other'), ca });
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.resume().on('end', () => process.exit());
