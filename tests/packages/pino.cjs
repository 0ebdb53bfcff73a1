// Logs straight to standard output, then through a transport, which runs in a worker.
const pino = require('pino');

const options = { base: null, timestamp: false, redact: ['user.password'] };
const direct = pino(options, pino.destination({ sync: true }));
direct.child({ part: 'a' }).warn({ user: { name: 'x', password: 'y' } }, 'hello %s', 'you');
direct.debug('below the level');

const threaded = pino(
  options,
  pino.transport({ target: 'pino/file', options: { destination: 1 } }),
);
for (let line = 0; line < 100; line++) threaded.info({ line });
