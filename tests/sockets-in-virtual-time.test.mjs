// The virtual clock waits for whatever is on its way, and for nothing else. Each program here
// would take a day, and so time out, if the clock waited when it should not.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { test } from 'node:test';
import { folderWith, run, stderrOf } from './support/run.mjs';

const PRELUDE = `const net = require('net');
  const DAY = 86_400_000;
  const days = () => Math.round(performance.now() / DAY);`;

async function printsInVirtualTime(t, program, expected) {
  const cwd = folderWith(t, { 'app.js': PRELUDE + program });
  const { stdout, stderr } = await run(['--clock', 'virtual', 'app.js'], { cwd });
  assert.equal(stdout, expected, ...stderrOf({ stderr }));
}

const PLACES = {
  TCP: ["0, '127.0.0.1'", "server.address().port, '127.0.0.1'"],
  Unix: ["'app.sock'", "'app.sock'"],
};

for (const [kind, [listenAt, connectTo]] of Object.entries(PLACES)) {
  test(`${kind}: a stalled write lets time pass, and a moving one does not`, (t) =>
    printsInVirtualTime(
      t,
      `const server = net.createServer((socket) => {
        let size = 0;
        setTimeout(() => socket.on('data', (chunk) => { size += chunk.length; }), DAY);
        const deadline = setTimeout(() => console.log('overtaken'), 2 * DAY);
        socket.on('end', () => {
          console.log(size, days());
          clearTimeout(deadline);
          server.close();
        });
      }).listen(${listenAt}, () => net.connect(${connectTo}).end(Buffer.alloc(30_000_000)));`,
      '30000000 1\n',
    ));
}

test('a slow reply from outside beats a distant timeout, and time then passes again', async (t) => {
  const server = net.createServer((socket) => setTimeout(() => socket.end('reply'), 100));
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await printsInVirtualTime(
    t,
    `net.connect(${server.address().port}, '127.0.0.1').on('data', (text) => console.log(text + '', days()));
    setTimeout(() => console.log('timer', days()), DAY);`,
    'reply 0\ntimer 1\n',
  );
});

test('a child beats a distant timeout', (t) =>
  printsInVirtualTime(
    t,
    `require('child_process').exec('sleep 0.1; printf done', (_, text) => console.log(text, days()));
    setTimeout(() => console.log('timer', days()), DAY);`,
    'done 0\ntimer 1\n',
  ));
