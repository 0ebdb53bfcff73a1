// Prints, as one JSON object, how each kind of connection to the given port turns out.
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { json } = require('node:stream/consumers');
const tls = require('node:tls');

const port = Number(process.argv[2]);
const host = '127.0.0.1';
const ca = fs.readFileSync('authority.pem');
const upload = Buffer.alloc(3_000_000);

async function request(options, body) {
  const [response] = await once(https.request({ host, port, ...options }).end(body), 'response');
  return json(response);
}

async function over(socket) {
  const secure = tls.connect({ socket, ca, servername: 'a.other.test' });
  await once(secure, 'secureConnect');
  const { subjectaltname, issuerCertificate } = secure.getPeerCertificate(true);
  // `Duplex.from` reports being destroyed as an error.
  secure.on('error', () => {}).destroy();
  return [subjectaltname, issuerCertificate.subject.CN];
}

function asPlainDuplex(socket) {
  return Duplex.from({ readable: socket, writable: socket });
}

const attempts = {
  trusted: () => request({ ca, method: 'POST', servername: 'server.test' }, upload),
  oldVersion: () => request({ ca, maxVersion: 'TLSv1.2' }),
  byDefault: () => request({}),
  wrongName: () => request({ ca, servername: 'wrong.test' }),
  otherAuthority: () => request({ ca: fs.readFileSync('stranger.pem') }),
  pinned: () => request({ ca, checkServerIdentity: () => ({ code: 'NOT_THE_PINNED_ONE' }) }),
  withCertificate: () =>
    request({ ca, key: fs.readFileSync('client.key'), cert: fs.readFileSync('client.pem') }),
  overSocket: () => over(net.connect(port, host)),
  overDuplex: () => over(asPlainDuplex(net.connect(port, host))),
  fetch: async () =>
    (await fetch(`https://${host}:${port}`, { method: 'PUT', body: upload })).json(),
  fetchWrongName: async () => (await fetch(`https://localhost:${port}`)).json(),
};

(async () => {
  const outcomes = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    outcomes[name] = await attempt().catch((error) => error.code ?? error.cause.code);
  }
  console.log(JSON.stringify(outcomes));
})();
