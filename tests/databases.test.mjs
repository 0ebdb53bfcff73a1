// pg and ioredis, unmodified, against real servers that these tests start on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { execute, folderWith, root, sameAsNode } from './support/run.mjs';

const cwd = path.join(root, 'tests/packages/databases');

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Runs `use` between the moment when the server prints `banner` and its end. */
async function withServer([command, ...args], banner, use) {
  const server = spawn(command, args);
  const closed = once(server, 'close');
  try {
    await new Promise((resolve, reject) => {
      let log = '';
      const note = (chunk) => {
        log += chunk;
        if (banner.test(log)) resolve();
      };
      server.stdout.on('data', note);
      server.stderr.on('data', note);
      closed.then(() => reject(new Error(`${command} ended:\n${log}`)), reject);
    });
    await use();
  } finally {
    server.kill('SIGINT');
    await closed;
  }
}

/** PostgreSQL refuses to run as root. In a user namespace root has another number and its own files. */
function unprivileged(...command) {
  const disguise = ['unshare', '--user', '--map-user=65534', '--map-group=65534'];
  return process.getuid() === 0 ? [...disguise, ...command] : command;
}

test('pg talks to PostgreSQL', async (t) => {
  const data = folderWith(t);
  const [command, ...args] = unprivileged('initdb', '-D', data, '-U', 'tester', '-A', 'trust');
  const made = await execute(command, [...args, '--no-sync', '--no-locale', '--encoding=UTF8']);
  assert.equal(made.code, 0, made.stderr);
  const port = await freePort();
  const server = unprivileged(
    'postgres',
    '-D',
    data,
    '-h',
    '127.0.0.1',
    '-p',
    port,
    '-k',
    '',
    '-F',
  );
  await withServer(server, /ready to accept connections/, () =>
    sameAsNode(['pg.mjs', port], { cwd }),
  );
});

test('ioredis talks to Redis', async (t) => {
  const port = await freePort();
  const server = [
    'redis-server',
    '--bind',
    '127.0.0.1',
    '--port',
    port,
    '--save',
    '',
    '--dir',
    folderWith(t),
  ];
  await withServer(server, /Ready to accept connections/, () =>
    sameAsNode(['ioredis.mjs', port], { cwd }),
  );
});
