// What workers and profiles must do that real Node cannot judge.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, run } from './support/run.mjs';

const PRELUDE = `const { Worker, MessageChannel, workerData } = require('node:worker_threads');`;

async function outputOf(source, flags = [], options = undefined) {
  const { stdout, stderr, code } = await run([...flags, '-e', PRELUDE + source], options);
  assert.deepEqual({ stderr, code }, { stderr: '', code: 0 });
  return stdout;
}

/** The source of a call that starts a worker on `source`. */
const start = (source, options = '') =>
  `new Worker(${JSON.stringify(PRELUDE + source)}, { eval: true, ${options} })`;

test('process.exit keeps what workers have printed', async () => {
  const inner = `
    console.log('inner');
    for (let line = 0; line < 3; line++) process.stdout.write('x'.repeat(70000) + '\\n');
    Atomics.store(workerData, 0, 1);
    Atomics.notify(workerData, 0);
    for (;;);`;
  const outer = `console.log('outer'); ${start(inner, 'workerData')}; for (;;);`;
  const output = await outputOf(`
    const done = new Int32Array(new SharedArrayBuffer(4));
    ${start(outer, 'workerData: done')};
    Atomics.wait(done, 0, 0);
    process.exit();`);
  assert.equal(output, `outer\ninner\n${`${'x'.repeat(70000)}\n`.repeat(3)}`);
});

const HOARDS = {
  'one huge array': 'globalThis.kept = new Array(2e7).fill(0.5); for (;;);',
  'a growing map': 'for (const map = new Map(); ; ) map.set(map.size, {});',
  'one huge parse': 'globalThis.kept = JSON.parse(`[` + `{},`.repeat(2e6) + `1]`); for (;;);',
};

for (const [name, source] of Object.entries(HOARDS)) {
  test(`a worker that exhausts its heap with ${name} dies alone`, async () => {
    const worker = start(source, 'resourceLimits: { maxOldGenerationSizeMb: 8 }');
    const output = await outputOf(`${worker}.on('error', (error) => console.log(error.code));`);
    assert.equal(output, 'ERR_WORKER_OUT_OF_MEMORY\n');
  });
}

test('no resource limit ends the process', async () => {
  const output = await outputOf(`
    const names = ['maxYoungGenerationSizeMb', 'maxOldGenerationSizeMb', 'codeRangeSizeMb', 'stackSizeMb'];
    let exits = 0;
    for (const name of names) {
      for (const size of [0, 0.001, NaN, -1, 1e30, Infinity]) {
        ${start('', 'resourceLimits: { [name]: size }')}.on('error', () => {}).on('exit', () => exits++);
      }
    }
    process.on('exit', () => console.log(exits));`);
  assert.equal(output, '24\n');
});

test('a worker can end while it is being profiled', async () => {
  const output = await outputOf(`
    (async () => {
      for (let round = 0; round < 20; round++) {
        const worker = ${start('setInterval(() => {}, 100)')};
        await worker.startCpuProfile();
        await worker.startHeapProfile();
        await worker.terminate();
      }
      console.log('ended');
    })();`);
  assert.equal(output, 'ended\n');
});

test('a long chain of ports inside ports is dropped without recursion', async () => {
  const output = await outputOf(`
    let { port1: innermost, port2: carried } = new MessageChannel();
    for (let depth = 0; depth < 50000; depth++) {
      const { port1, port2 } = new MessageChannel();
      port1.postMessage(null, [carried]);
      carried = port2;
    }
    innermost.on('message', () => {}).on('close', () => console.log('closed'));
    carried.close();`);
  assert.equal(output, 'closed\n');
});

test('terminating workers at any moment leaks no descriptor', async () => {
  const opener = `
    const fs = require('node:fs');
    const again = () => fs.open(process.execPath, (_, fd) => fs.close(fd, again));
    for (let each = 0; each < 4; each++) again();
    fs.promises.open(process.execPath);
    fs.readFile(process.execPath, () => {});
    require('node:net').createServer().listen(0, '127.0.0.1');`;
  const output = await outputOf(`
    const count = () => require('node:fs').readdirSync('/proc/self/fd').length;
    const { setTimeout: sleep } = require('node:timers/promises');
    (async () => {
      // The first poller also opens libuv's signal pipe, which is the process's for good.
      const server = require('node:net').createServer();
      await new Promise((done) => server.listen(0, '127.0.0.1', done));
      server.unref();
      const before = count();
      for (let delay = 0; delay < 20; delay++) {
        const worker = ${start(opener)};
        await sleep(delay);
        await worker.terminate();
      }
      // A thread closes its poller just after it has reported its exit.
      for (let tries = 0; tries < 500 && count() > before; tries++) await sleep(10);
      console.log(count() - before);
    })();`);
  assert.equal(output, '0\n');
});

test('--cpu-prof writes a profile of each thread, even after process.exit', async (t) => {
  const cwd = folderWith(t);
  const burn = (name) => `
    (function ${name}() { while (process.threadCpuUsage().user < 150000) JSON.stringify([Math.random()]); })();`;
  const worker = `${burn('inWorker')} require('node:worker_threads').parentPort.postMessage(0); for (;;);`;
  const program = `${burn('inMain')} ${start(worker)}.on('message', () => process.exit());`;
  await outputOf(program, ['--cpu-prof', '--cpu-prof-dir=new/folder'], { cwd });

  const folder = path.join(cwd, 'new/folder');
  const threadOf = (file) => /^CPU\.\d{8}\.\d{6}\.\d+\.(\d+)\.\d{3}\.cpuprofile$/.exec(file)[1];
  const seen = fs.readdirSync(folder).map((file) => {
    const { nodes, samples, timeDeltas } = JSON.parse(fs.readFileSync(path.join(folder, file)));
    const ids = new Set(nodes.map((node) => node.id));
    assert.equal(nodes[0].callFrame.functionName, '(root)');
    assert.ok([...samples, ...nodes.flatMap((node) => node.children)].every((id) => ids.has(id)));
    assert.equal(timeDeltas.length, samples.length);
    const names = nodes.map((node) => node.callFrame.functionName);
    return [threadOf(file), names.find((name) => /^in(Main|Worker)$/.test(name))];
  });
  assert.deepEqual(Object.fromEntries(seen), { 0: 'inMain', 1: 'inWorker' });
});

test('a heap snapshot names what the program holds', async (t) => {
  const cwd = folderWith(t);
  const file = await outputOf(
    `globalThis.kept = new (class Landmark {})(); console.log(require('node:v8').writeHeapSnapshot());`,
    [],
    { cwd },
  );
  const { snapshot, nodes, strings } = JSON.parse(fs.readFileSync(path.join(cwd, file.trim())));
  assert.equal(nodes.length, snapshot.node_count * snapshot.meta.node_fields.length);
  assert.ok(strings.includes('Landmark'));
});
