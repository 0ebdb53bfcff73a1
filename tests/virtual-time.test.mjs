// `--clock virtual` and `--for`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, run, stderrOf } from './support/run.mjs';

const virtual = (source, ...options) => run(['--clock', 'virtual', ...options, '-e', source]);

async function prints(running, stdout, code = 0) {
  const result = await running;
  assert.deepEqual([result.stdout, result.code], [stdout, code], ...stderrOf(result));
}

test("a worker shares its parent's clock", () =>
  prints(
    virtual(`
      const { Worker } = require('node:worker_threads');
      const began = Date.now();
      const say = (who) => console.log(who, Math.round((Date.now() - began) / 60_000));
      const source = "setTimeout(() => require('node:worker_threads').parentPort.postMessage(0), 1_200_000)";
      new Worker(source, { eval: true }).on('message', () => say('worker'));
      setTimeout(say, 600_000, 'before');
      setTimeout(say, 1_800_000, 'after');`),
    'before 10\nworker 20\nafter 30\n',
  ));

test('Atomics.wait times out by the virtual clock', () =>
  prints(
    virtual(`
      const cell = new Int32Array(new SharedArrayBuffer(4));
      console.log(Atomics.wait(cell, 0, 0, 7_200_000), Math.round(process.uptime()));`),
    'timed-out 7200\n',
  ));

test('computing takes no virtual time', () =>
  prints(
    virtual(`
      const before = performance.now();
      let sum = 0;
      for (let i = 0; i < 5e7; i++) sum += i % 3;
      console.log(sum, (performance.now() - before).toFixed(3));`),
    '49999999 0.001\n',
  ));

test('an endless chain of immediates lets a timer fire', () =>
  prints(
    virtual(`
      setTimeout(() => { console.log('fired'); process.exit(); }, 200);
      (function again() { setImmediate(again); })();`),
    'fired\n',
  ));

test("--for counts the program's time", () =>
  prints(
    virtual('let n = 0; setInterval(() => console.log(++n), 3_600_000)', '--for', '3.5h'),
    '1\n2\n3\n',
    124,
  ));

test('--for leaves a program that ends in time alone', () =>
  prints(run(['--for', '1h', '-e', 'setTimeout(() => { process.exitCode = 3; }, 1)']), '', 3));

for (const clock of ['real', 'virtual']) {
  for (const [name, source] of Object.entries({
    'an endless loop': 'try { for (;;); } finally { console.log("finally"); }',
    'an endless chain of ticks': '(function again() { process.nextTick(again); })()',
    'a server that waits': 'require("node:net").createServer().listen(0, "127.0.0.1")',
  })) {
    test(`--for stops ${name} on the ${clock} clock`, () =>
      prints(run(['--clock', clock, '--for', '300ms', '-e', source]), '', 124));
  }
}

for (const mode of [
  ['--clock', 'virtual'],
  ['replay', 'v1'],
]) {
  test(`a file's age follows the program's clock under ${mode.join(' ')}`, async (t) => {
    const cwd = folderWith(t, {
      'ages.mjs': `import fs from 'node:fs';
        import { setTimeout as sleep } from 'node:timers/promises';
        const minutesOld = (file) => ['mtimeMs', 'birthtimeMs'].map((time) =>
          Math.round((Date.now() - fs.statSync(file)[time]) / 60_000) + 0).join();
        await sleep(600_000);
        await fs.promises.writeFile('log', 'a');
        fs.mkdirSync('lock');
        await sleep(120_000);
        console.log(minutesOld('log'), minutesOld('lock'));
        fs.appendFileSync('log', 'b');
        fs.rmdirSync('lock');
        fs.mkdirSync('lock');
        await sleep(60_000);
        fs.renameSync('log', 'moved');
        console.log(minutesOld('moved'), minutesOld('lock'));
        fs.utimesSync('lock', new Date(), new Date(Date.now() - 300_000));
        console.log(minutesOld('lock'));`,
    });
    const { stdout, stderr } = await run([...mode, 'ages.mjs'], { cwd });
    assert.equal(stdout, '2,2 2,2\n1,3 1,1\n5,1\n', ...stderrOf({ stderr }));
  });
}
