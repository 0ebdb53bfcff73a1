// 200 verified TLS connections, ten at a time, each echoing 100 short messages and then 1 MB.
// The openssl command makes the certificate.
const { execFileSync } = require('node:child_process');
const tls = require('node:tls');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(20);
const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench.test';
const pem = execFileSync('openssl', [...request.split(' '), '-keyout', '-'], { stdio: 'pipe' });
const secureContext = tls.createSecureContext({ ca: pem });
const message = Buffer.alloc(64, 1);
const bulk = Buffer.alloc(1 << COUNT, 2);
const server = tls.createServer({ key: pem, cert: pem, noDelay: true }, (peer) => peer.pipe(peer));

function converse() {
  return new Promise((resolve, reject) => {
    const address = { host: '127.0.0.1', port: server.address().port, servername: 'bench.test' };
    const socket = tls.connect({ ...address, secureContext }, () => socket.write(message));
    let size = 0;
    socket.setNoDelay().on('data', (piece) => {
      size += piece.length;
      if (size === 100 * message.length) socket.end(bulk);
      else if (size < 100 * message.length && size % message.length === 0) socket.write(message);
    });
    socket.on('error', reject).on('close', () => resolve(size));
  });
}

server.listen(0, '127.0.0.1', async () => {
  let total = 0;
  const client = async () => {
    for (let i = 0; i < COUNT; i++) {
      const size = await converse();
      total += size;
    }
  };
  await Promise.all(Array.from({ length: 10 }, client));
  server.close(() => console.log(total));
});
