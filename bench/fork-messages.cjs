// Jobs sent to a child process over its message channel, 32 in flight.
const { fork } = require('node:child_process');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(50_000);
if (process.send) {
  process.on('message', ({ id }) => process.send({ id, done: true }));
} else {
  const child = fork(__filename, { execArgv: [] });
  let sent = 0;
  let received = 0;
  const send = () => sent < COUNT && child.send({ id: sent++ });
  child.on('message', () => {
    if (++received < COUNT) return send();
    console.log(received);
    child.disconnect();
  });
  for (let i = 0; i < 32; i++) send();
}
