// Standard input and output on pipes, files and terminals, and the signals that end a program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { bucle, execute, folderWith, run } from './support/run.mjs';

const TEN_MB = 10 * 2 ** 20;

/** Runs a shell script in which "$BUCLE" is the binary, in a folder that holds `files`. */
function shell(t, script, files) {
  return execute('sh', ['-c', script], { cwd: folderWith(t, files), env: { BUCLE: bucle } });
}

/** The same on a new terminal, whose output is `stdout`. */
async function terminal(t, script, files, keys) {
  const child = spawn('script', ['--quiet', '--command', script, '/dev/null'], {
    cwd: folderWith(t, files),
    env: { ...process.env, BUCLE: bucle, SHELL: '/bin/sh' },
    timeout: 60_000,
  });
  let text = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    const wasReady = text.includes('ready');
    text += chunk;
    if (!wasReady && text.includes('ready')) child.stdin.write(keys);
  });
  await once(child, 'close');
  return text.replaceAll('\r', '');
}

const ENDINGS = { 'process.exit(3)': 3, "throw new Error('late')": 1 };
const WRITERS = {
  'stdout.write': `process.stdout.write(Buffer.alloc(${TEN_MB}, 'x'))`,
  'console.log': `for (let i = 0; i < ${TEN_MB / 1024}; i++) console.log('x'.repeat(1023))`,
};

for (const [ending, code] of Object.entries(ENDINGS)) {
  for (const [name, writer] of Object.entries(WRITERS)) {
    test(`10 MB from ${name} reach a slow pipe after ${ending}`, async (t) => {
      const script = '{ "$BUCLE" app.js 2>/dev/null; echo $? >&2; } | { sleep 0.3; wc -c; }';
      const { stdout, stderr } = await shell(t, script, { 'app.js': `${writer};\n${ending};` });
      assert.deepEqual([Number(stdout), Number(stderr)], [TEN_MB, code]);
    });
  }
}

const COUNT_INPUT = `let size = 0;
  process.stdin.on('data', (chunk) => { size += chunk.length; }).on('end', () => console.log(size));`;

for (const [kind, script, size] of [
  ['a file', '"$BUCLE" app.js <input', 300_000],
  ['a pipe', 'cat input | "$BUCLE" app.js', 300_000],
  ['closed', '"$BUCLE" app.js <&-', 0],
]) {
  test(`standard input is read to its end when it is ${kind}`, async (t) => {
    const { stdout } = await shell(t, script, {
      'app.js': COUNT_INPUT,
      input: 'x'.repeat(300_000),
    });
    assert.equal(stdout, `${size}\n`);
  });
}

test('paused input does not hold the loop', async () => {
  const child = spawn(
    bucle,
    ['-e', "process.stdin.once('data', () => setImmediate(() => process.stdin.pause()))"],
    {
      timeout: 60_000,
    },
  );
  child.stdin.write('left open');
  assert.deepEqual(await once(child, 'close'), [0, null]);
});

test('an input pipe blocks again for the next program', async (t) => {
  const script = `{ sleep 0.3; echo late; } | { "$BUCLE" -e 'process.stdin.unref()'; cat; }`;
  assert.equal((await shell(t, script)).stdout, 'late\n');
});

test('a terminal has a size, and gives raw keys one by one', async (t) => {
  const app = `process.stdin.setRawMode(true).once('data', (key) => {
      console.log(JSON.stringify([process.stdout.isTTY, process.stdout.getWindowSize(), [...key]]));
      process.stdin.pause();
    });
    console.log('ready');`;
  const text = await terminal(
    t,
    'stty cols 99 rows 33; "$BUCLE" app.js',
    { 'app.js': app },
    '\x03',
  );
  assert.equal(text, 'ready\n[true,[99,33],[3]]\n');
});

for (const ending of [...Object.keys(ENDINGS), 'process.kill(process.pid); for (;;);']) {
  test(`raw mode is undone after ${ending}`, async (t) => {
    const app = `process.stdin.setRawMode(true);
      require('child_process').execSync('stty -g >during', { stdio: 'inherit' });
      ${ending}`;
    const script =
      'stty -g >before; "$BUCLE" app.js 2>/dev/null; stty -g >after; cat before during after';
    const text = await terminal(t, script, { 'app.js': app });
    const [before, during, after] = text.trim().split('\n').slice(-3);
    assert.notEqual(during, before);
    assert.equal(after, before);
  });
}

test('a signal ends the program again once its listener is removed', async () => {
  const { stdout, signal } = await run([
    '-e',
    `setInterval(() => {}, 1000);
    process.once('SIGINT', (name) => {
      console.log(name);
      process.kill(process.pid, name);
    });
    process.kill(process.pid, 'SIGINT');`,
  ]);
  assert.deepEqual([stdout, signal], ['SIGINT\n', 'SIGINT']);
});

test('the limit on open files is raised to its ceiling', async (t) => {
  const app = "require('child_process').execSync('ulimit -Sn', { stdio: 'inherit' })";
  const { stdout } = await shell(t, 'ulimit -Sn 64; ulimit -Hn 500; "$BUCLE" app.js', {
    'app.js': app,
  });
  assert.equal(stdout, '500\n');
});

test('with no descriptor left, the first socket or child is an error and not a crash', async (t) => {
  const app = `const { openSync } = require('fs');
    const [net, { spawn, spawnSync }] = [require('net'), require('child_process')];
    const report = (error) => console.log(error.code);
    try { for (;;) openSync('/dev/null'); } catch (error) { report(error); }
    report(spawnSync('true').error);
    spawn('true').on('error', report);
    net.createServer().listen(0, '127.0.0.1').on('error', report);
    net.connect('none.sock').on('error', report);`;
  const { stdout } = await shell(t, 'ulimit -n 64; "$BUCLE" app.js', { 'app.js': app });
  assert.equal(stdout, 'EMFILE\n'.repeat(5));
});
