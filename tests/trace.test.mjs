// What `bucle trace` records. trace-output.test.mjs has the forms in which it writes that.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { explore, failuresOf } from './support/explore.mjs';
import { matchesRecording } from './support/recorded.mjs';
import { folderWith, programsIn, root, run, runNode } from './support/run.mjs';
import { resolve, summary, traceOf } from './support/trace.mjs';

const VIRTUAL = ['--clock', 'virtual'];
const lines = (...each) => `${each.join('\n')}\n`;

for (const program of ['node', 'browser'].flatMap((host) => programsIn(`tests/cases/${host}`))) {
  // These need their packages installed.
  if (program.name.startsWith('react-')) continue;
  test(`watching changes no order in ${program.name}`, () =>
    matchesRecording(program, ['trace', '--perfetto', '/dev/null']));
}

test('each step has its phase, kind, function and cause', async (t) => {
  const source = lines(
    'function onTimer() {}',
    'setTimeout(onTimer, 1);',
    'setImmediate(function onImmediate() {',
    "  require('fs').stat(__filename, function onStat() {});",
    '});',
    'process.nextTick(function onTick() {});',
    'Promise.resolve().then(function onThen() {});',
    'queueMicrotask(function queued() {});',
  );
  const { shown, named, sources } = await traceOf(t, { 'a.js': source }, VIRTUAL);
  assert.deepEqual(shown.map(summary), [
    'main script (top level) a.js:1',
    'main tick onTick a.js:6 < nextTick a.js:6',
    'main microtask onThen a.js:7 < then a.js:7',
    'main microtask queued a.js:8 < queueMicrotask a.js:8',
    'timers timer onTimer a.js:1 < setTimeout a.js:2',
    'check immediate onImmediate a.js:3 < setImmediate a.js:3',
    'poll io onStat a.js:4 < fs.stat a.js:4',
  ]);
  assert.equal(named('onStat').task.by, named('onImmediate').row);
  assert.deepEqual(sources, [{ name: 'a.js', text: source }]);
});

test('a step says how long it waited and ran, and what it printed', async (t) => {
  const source = lines(
    'setTimeout(function slow() {',
    '  for (const end = Date.now() + 20; Date.now() < end; );',
    "  console.log('out');",
    "  console.error('err');",
    "  require('fs').writeSync(1, 'direct\\n');",
    '}, 500);',
  );
  const { named, output } = await traceOf(t, { 'a.js': source }, VIRTUAL);
  const { waited, ran, task } = named('slow');
  assert.equal(task.delay, 500);
  assert.ok(Math.abs(waited - 500_000) <= 1000, `waited ${waited}`);
  assert.ok(Math.abs(ran - 20_000) <= 1000, `ran ${ran}`);
  assert.deepEqual(
    output.map(({ stream, text, at }) => [stream, text, at]),
    [
      [1, 'out\n', 'a.js:3'],
      [2, 'err\n', 'a.js:4'],
      [1, 'direct\n', 'a.js:5'],
    ],
  );
});

test('a continuation is named by its function and its await', async (t) => {
  const source = lines(
    'async function inner() {',
    '  await null;',
    '  await new Promise((resolve) => setTimeout(resolve, 5));',
    '}',
    'await inner();',
    "console.log('done');",
  );
  const { shown } = await traceOf(t, { 'a.mjs': source }, VIRTUAL);
  assert.deepEqual(shown.slice(1).map(summary), [
    'main microtask (top level) a.mjs:1 < import',
    'main microtask inner a.mjs:2 < await a.mjs:2',
    'timers timer < setTimeout a.mjs:3',
    'timers microtask inner a.mjs:3 < await a.mjs:3',
    'timers microtask (top level) a.mjs:5 < await a.mjs:5',
  ]);
  const [, , asker, timer, woken] = shown;
  assert.deepEqual([woken.task.by, woken.task.queued], [asker.row, timer.row]);
});

test("the engine's own turns for a returned promise are steps", async (t) => {
  const source = lines(
    'async function returns() { return Promise.resolve(); }',
    'returns().then(function late() {});',
    'Promise.reject().then(function never() {}).catch(function early() {});',
  );
  const { shown } = await traceOf(t, { 'a.js': source });
  assert.deepEqual(
    shown.slice(1).map(({ name, task }) => [name, task.queued]),
    [
      ['(adopts a promise)', 0],
      ['(no handler)', 0],
      ['(built-in)', 1],
      ['early', 2],
      ['late', 3],
    ],
  );
});

test('an interval is one task, and a cancelled timer leaves its queue', async (t) => {
  const source = lines(
    'const doomed = setTimeout(function never() {}, 1000);',
    'let left = 3;',
    'const id = setInterval(function beat() {',
    '  if (--left === 1) clearTimeout(doomed);',
    '  if (left === 0) clearInterval(id);',
    '}, 10);',
  );
  for (const host of ['node', 'browser']) {
    const { shown, tasks } = await traceOf(t, { 'a.js': source }, [...VIRTUAL, '--host', host]);
    const beats = shown.filter((step) => step.name === 'beat');
    assert.equal(beats.length, 3);
    assert.equal(new Set(beats.map((step) => step.task)).size, 1);
    assert.equal(beats[0].task.left, beats[2].row);
    assert.equal(tasks.find((task) => task.name === 'never').left, beats[1].row);
  }
});

test('a line keeps its number once the code that holds it is optimised', async (t) => {
  const source = lines(
    'let left = 20000;',
    'function even() { setImmediate(next); }',
    'function odd() { setImmediate(next); }',
    'function next() {',
    '  if (left % 5000 === 0) gc();',
    '  if (left-- > 0) (left % 2 ? even : odd)();',
    '}',
    'next();',
  );
  const { shown } = await traceOf(t, { 'a.js': source }, ['--expose-gc']);
  const expected = Array.from({ length: 20000 }, (_, at) => `a.js:${2 + (at % 2)}`);
  assert.deepEqual(
    shown.slice(1).map((step) => step.task.from),
    expected,
  );
});

test("an express request is named by the user's lines, back to `listen`", async (t) => {
  const express = JSON.stringify(path.join(root, 'tests/packages/node_modules/express'));
  const source = lines(
    `const app = require(${express})();`,
    "app.get('/', async function home(request, response) {",
    "  await require('fs/promises').stat(__filename);",
    "  response.end('hi');",
    '});',
    "const server = app.listen(0, '127.0.0.1', async function ready() {",
    "  const reply = await fetch('http://127.0.0.1:' + server.address().port);",
    '  console.log(await reply.text());',
    '  server.close();',
    '});',
  );
  const { steps, shown, named, sources } = await traceOf(t, { 'a.js': source });
  assert.equal(summary(named('home')), 'poll io home a.js:2 < net.accept a.js:6');
  assert.equal(steps[named('home').task.by].task.api, 'net.listen');
  assert.ok(shown.map(summary).includes('poll microtask home a.js:3 < await a.js:3'));
  assert.equal(
    summary(shown.find((step) => step.printed)),
    'poll microtask ready a.js:8 < await a.js:8',
  );
  assert.ok(shown.length < steps.length / 3, 'the built-ins are folded');
  assert.deepEqual(
    sources.filter((each) => each.text).map((each) => each.name),
    ['a.js'],
  );
});

test('a listener or a callback that does nothing visible is still named', async (t) => {
  const source = lines(
    "require('fs').createReadStream(__filename).on('data', function collect() {});",
    "require('fs').createReadStream(__filename).resume().once('close', function closed() {});",
    "process.on('exit', function last() {});",
    "require('crypto').randomBytes(8, function drawn() {});",
    "require('zlib').gzip('', function zipped() {});",
    "require('dns').lookup('127.0.0.1', function found() {});",
    "require('child_process').exec('true', function ran() {});",
    "AbortSignal.timeout(1).addEventListener('abort', function aborted() {});",
    'AbortSignal.timeout(1).onabort = function handled() {};',
    'class Sub extends Promise {} Sub.resolve().then(function derived() {});',
    'let left = 1; const timer = setTimeout(function again() { if (left--) timer.refresh(); }, 5);',
  );
  const { named, shown } = await traceOf(t, { 'a.js': source }, VIRTUAL);
  for (const [line, [, name]] of [...source.matchAll(/function (\w+)/g)].entries()) {
    assert.equal(named(name).at, `a.js:${line + 1}`);
  }
  assert.equal(named('derived').task.api, 'then');
  assert.equal(shown.filter((step) => step.name === 'again').length, 2);
});

const WORKERS = {
  node: {
    'a.js': lines(
      "const worker = new (require('worker_threads').Worker)('./w.js');",
      "worker.on('message', function answer() { worker.terminate(); });",
      'worker.postMessage(1);',
    ),
    'w.js': lines(
      "const { parentPort } = require('worker_threads');",
      "parentPort.on('message', function work() { parentPort.postMessage(2); });",
    ),
  },
  browser: {
    'a.js': lines(
      "const worker = new Worker('w.js');",
      'worker.onmessage = function answer() { worker.terminate(); };',
      'worker.postMessage(1);',
    ),
    'w.js': lines('', 'onmessage = function work() { postMessage(2); };'),
  },
};

for (const [host, files] of Object.entries(WORKERS)) {
  test(`a worker has a lane, and its messages have causes, in the ${host} host`, async (t) => {
    const { threads, steps, named } = await traceOf(t, files, ['--host', host]);
    assert.deepEqual(
      threads.map((thread) => thread.loop),
      [host, host],
    );
    const [work, answer] = [named('work'), named('answer')];
    assert.deepEqual([work.thread, work.task.from, steps[work.task.by].thread], [1, 'a.js:3', 0]);
    assert.deepEqual([answer.thread, answer.task.from, answer.task.by], [0, 'w.js:2', work.row]);
    assert.equal(steps.find((step) => step.thread === 1).task.from, 'a.js:1');
  });
}

const PAGE = lines(
  '<button>Go</button><p id="note">idle</p>',
  '<script>',
  "const note = document.getElementById('note');",
  "document.querySelector('button').addEventListener('click', function first() {",
  "  note.textContent = 'busy';",
  "  note.style.color = 'red';",
  "  Promise.resolve().then(function between() { note.style.color = ''; });",
  '  requestAnimationFrame(function draw() {});',
  '});',
  "document.body.addEventListener('click', function second() {});",
  'new MutationObserver(function observe() {}).observe(note, { childList: true });',
  '</script>',
);

test("a page's click has a step for each listener, and a frame that lists changes", async (t) => {
  const { shown, steps, changes, named } = await traceOf(t, { 'a.html': PAGE }, [
    ...VIRTUAL,
    '--click',
    'button',
  ]);
  assert.deepEqual(shown.map(summary), [
    'main script (top level) a.html:2',
    'input event first a.html:4 < click',
    'input microtask observe a.html:11 < MutationObserver a.html:5',
    'input microtask between a.html:7 < then a.html:7',
    'input event second a.html:10 < click',
    'frame-callbacks frame draw a.html:8 < requestAnimationFrame a.html:8',
    'paint frame',
  ]);
  assert.equal(named('first').task.by, -1);
  assert.deepEqual(
    changes.map((each) => [
      steps[each.step].name,
      each.target,
      each.before,
      each.after,
      each.undone,
    ]),
    [
      ['first', 'p#note', 'idle', 'busy', 0],
      ['first', 'p#note', null, 'red', 1],
      ['between', 'p#note', 'red', null, 1],
    ],
  );
  assert.ok(changes.every((change) => change.frame === shown.at(-1).row));
});

test('input waits from its arrival', async (t) => {
  const files = {
    'a.html': lines(
      '<button>Go</button><script>',
      'setTimeout(function busy() { while (performance.now() < 530); }, 480);',
      '</script>',
    ),
    'user.input': '500 click button\n',
  };
  const { steps, named } = await traceOf(t, files, [...VIRTUAL, '--input', 'user.input']);
  const { waited, task } = steps.find((step) => step.phase === 'input');
  assert.ok(Math.abs(waited - 30_000) < 2000, `waited ${waited}`);
  assert.equal(task.queued, named('busy').row);
});

test('--cpu-prof profiles a traced page', async (t) => {
  const page = '<script>(function spin() { for (let i = 0; i < 1e8; i++); })()</script>';
  const options = ['--cpu-prof', '--cpu-prof-name', 'page.cpuprofile'];
  const { cwd } = await traceOf(t, { 'a.html': page }, options);
  const { nodes } = JSON.parse(fs.readFileSync(path.join(cwd, 'page.cpuprofile'), 'utf8'));
  assert.ok(nodes.some(({ callFrame }) => callFrame.functionName === 'spin'));
});

test('lines are those of the TypeScript that the user wrote', async (t) => {
  const source = lines(
    'interface Job {',
    '  id: number;',
    '}',
    'setTimeout(function work(job: Job): void {}, 1);',
  );
  for (const host of ['node', 'browser']) {
    const { named, sources } = await traceOf(t, { 'a.ts': source }, ['--host', host]);
    assert.equal(summary(named('work')), 'timers timer work a.ts:4 < setTimeout a.ts:4');
    assert.equal(sources.find(({ name }) => name === 'a.ts').text, source);
  }
});

test('lines follow a source map', async (t) => {
  const source = lines('// One.', '// Two.', 'setTimeout(function work() {}, 1);');
  // The whole of the generated line comes from the third.
  const map = { version: 3, sources: ['src/a.js'], sourcesContent: [source], mappings: 'AAEA' };
  const files = {
    'out.js': lines('setTimeout(function work(){},1);', '//# sourceMappingURL=out.js.map'),
    'out.js.map': JSON.stringify(map),
  };
  for (const host of ['node', 'browser']) {
    const { named, sources } = await traceOf(t, files, ['--host', host]);
    assert.equal(summary(named('work')), 'timers timer work src/a.js:3 < setTimeout src/a.js:3');
    assert.equal(sources.find(({ name }) => name === 'src/a.js').text, source);
  }
});

test("in a bundle, the cause is the user's line and not a package's", async (t) => {
  const sources = ['node_modules/later/index.js', 'src/a.js'];
  const files = {
    'out.js': lines(
      'function later(f) { setTimeout(function wrapper() { f(); }, 1); }',
      "later(function work() { console.log('hi'); });",
      '//# sourceMappingURL=out.js.map',
    ),
    // The first line is the package's first, and the second is the user's third.
    'out.js.map': JSON.stringify({ version: 3, sources, mappings: 'AAAA;ACEA' }),
  };
  const { named } = await traceOf(t, files, ['--host', 'browser']);
  assert.equal(summary(named('work')), 'timers timer work src/a.js:3 < setTimeout src/a.js:3');
});

test('--calls has the pushes and pops, and an await is one of each', async (t) => {
  const source = lines(
    "const leaf = () => console.log('leaf');",
    'async function outer() {',
    '  leaf();',
    '  try { await Promise.reject(); } catch { leaf(); }',
    '}',
    'outer();',
  );
  const { calls, output } = await traceOf(t, { 'a.js': source }, ['--calls']);
  assert.deepEqual(
    calls.map(({ step, push, name, printed }) => `${step} ${push ? '+' : '-'}${name} ${printed}`),
    [0, 1].flatMap((step) =>
      ['+outer 0', '+leaf 0', '-leaf 1', '-outer 1'].map((call) => `${step} ${call}`),
    ),
  );
  assert.deepEqual(
    output.map((each) => each.at),
    ['a.js:1', 'a.js:1'],
  );
});

test('--calls leaves a stack overflow, and the line that an error quotes, as they were', async (t) => {
  const rethrow = 'const rethrow = (error) => { throw new Error(error.name); };';
  const cwd = folderWith(t, {
    'a.js': lines(
      'const deeper = () => deeper() + 1;',
      rethrow,
      'try { deeper(); } catch (e) { rethrow(e); }',
    ),
  });
  const { stderr } = await run(['trace', '--calls', '--html', 'out.html', 'a.js'], { cwd });
  assert.ok(stderr.includes(`\n${rethrow}\n${' '.repeat(29)}^\n\nError: RangeError\n`), stderr);
});

test('--calls changes nothing that a program computes', async (t) => {
  const source = lines(
    "function strict() { 'use strict'; return this; }",
    'function hoists() { return later(); function later() { return typeof shadow; } var shadow; }',
    'function* counts() { const got = yield 1; yield* [got]; }',
    'class Base { static #n = 0; constructor() { this.n = ++Base.#n; } get twice() { return this.n * 2; } }',
    'class Derived extends Base { field = () => ({ n: this.n }); constructor() { super(); } }',
    'async function* letters() { yield "a"; yield "b"; }',
    'const generator = counts();',
    'console.log(strict(), hoists(), generator.next(), generator.next(5));',
    'console.log(new Derived().field(), new Derived().twice, ((a, b = () => a) => b())(3));',
    '(async () => {',
    '  outer: for await (const letter of letters()) { console.log(letter); continue outer; }',
    '  console.log(await 2 + await 3, (await 2) ** 2);',
    '})();',
    'Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));',
  );
  const { output, calls, cwd } = await traceOf(t, { 'a.js': source }, ['--calls']);
  assert.equal(output.map(({ text }) => text).join(''), (await runNode(['a.js'], { cwd })).stdout);
  assert.equal(calls.filter((call) => call.push).length * 2, calls.length);
  assert.ok(calls.some((call) => call.name === 'twice'));
});

test('the program cannot tell that its stack is read', async (t) => {
  const source = lines(
    'let heard = 0;',
    'Error.stackTraceLimit = 3;',
    'Error.prepareStackTrace = () => ++heard;',
    'setTimeout(function later() { console.log(heard, Error.stackTraceLimit, new Error().stack); });',
  );
  const { named } = await traceOf(t, { 'a.js': source });
  assert.equal(named('later').printed, '0 3 1\n');
  assert.equal(named('later').task.from, 'a.js:4');
});

test('a stack overflow among promises and timers stays an error to catch', async (t) => {
  const source = lines(
    'function dive() { Promise.resolve().then(); clearTimeout(setTimeout(dive)); dive(); }',
    'try { dive(); } catch (error) { console.log(error.name); process.exit(); }',
  );
  const { output, result } = await traceOf(t, { 'a.js': source });
  assert.deepEqual([output[0].text, result.code], ['RangeError\n', 0]);
});

const ENDINGS = [
  ['an uncaught error', "throw new Error('boom\\nmore')", [], 'error', 1, 'boom'],
  ['a rejection', "Promise.reject(new Error('boom'))", [], 'error', 1, 'boom'],
  ['an error in a page', "throw new Error('boom')", ['--host', 'browser'], 'error', 1, 'boom'],
  ['process.exit', 'process.exit(7)', [], 'exit', 7],
  ['--for', 'setInterval(() => {}, 50)', ['--for', '1s', ...VIRTUAL], 'limit', 124],
  ['--for in an endless loop', 'for (;;);', ['--for', '500ms', ...VIRTUAL], 'limit', 124],
  ['Ctrl-C', "process.kill(process.pid, 'SIGINT'); for (;;);", [], 'signal', 130, 'SIGINT'],
  ['SIGTERM', 'process.kill(process.pid); setInterval(() => {}, 50)', [], 'signal', 143, 'SIGTERM'],
];

for (const [title, last, options, reason, exitCode, message] of ENDINGS) {
  test(`a trace is written after ${title}`, async (t) => {
    const source = lines(
      'setTimeout(function last() {',
      "  console.log('before');",
      last,
      '}, 1);',
    );
    const { end, named, result } = await traceOf(t, { 'a.js': source }, options);
    assert.deepEqual([end.reason, end.exitCode, end.message], [reason, exitCode, message]);
    assert.equal(end.at, reason === 'error' ? 'a.js:3' : '');
    assert.match(named('last').printed, /^before\n/);
    assert.equal(result.signal ?? result.code, reason === 'signal' ? message : exitCode);
  });
}

test('a trace is written though the program is blocked in a system call', async (t) => {
  const source = lines(
    "require('child_process').execSync('mkfifo pipe');",
    "setTimeout(function stuck() { require('fs').readFileSync('pipe'); }, 1);",
  );
  const { end, steps, result } = await traceOf(t, { 'a.js': source }, ['--for', '1s']);
  assert.deepEqual([end.reason, result.code, steps.at(-1).name], ['limit', 124, 'stuck']);
});

test('past the limit, a trace keeps the first and the latest steps', async (t) => {
  const source = lines(
    'let count = 0;',
    "const server = require('net').createServer().listen(0, '127.0.0.1');",
    '(function next() {',
    '  if (++count === 1 || count === 400_000) console.log(count);',
    '  if (count < 400_000) setImmediate(next);',
    '  else server.close(function closed() {});',
    '})();',
  );
  const { steps, tasks, gaps, output } = await traceOf(t, { 'a.js': source });
  assert.equal(steps.length, 100_000);
  assert.ok(tasks.length < 101_000);
  assert.equal(gaps.length, 1);
  assert.equal(gaps[0].before, 50_000);
  // The engine adds a few steps of its own.
  assert.ok(gaps[0].steps >= 300_000 && gaps[0].steps < 305_000, `${gaps[0].steps} dropped`);
  assert.deepEqual(
    output.map(({ text }) => text),
    ['1\n', '400000\n'],
  );
  assert.equal(steps[50_000].task.by, -1);
  assert.equal(steps[50_001].task.by, 50_000);
  assert.ok(tasks.find((task) => task.api === 'net.listen').left > 99_990);
});

test('a replay is traced beside the natural order', async (t) => {
  const source = lines(
    "const fs = require('fs');",
    'const order = [];',
    "fs.stat('.', function first() { order.push(1); });",
    "fs.stat('.', function second() { order.push(2); });",
    "process.on('exit', () => { process.exitCode = order[0] - 1; });",
  );
  const cwd = folderWith(t, { 'a.js': source });
  const [{ replay: token }] = failuresOf(await explore(['a.js'], { cwd }));
  const { stdout, code } = await run(['trace', '--json', '--replay', token, 'a.js'], { cwd });
  const trace = JSON.parse(stdout);
  const outline = (each) => [
    each.replay,
    each.end.exitCode,
    ...resolve(each).shown.flatMap((step) => (step.kind === 'io' ? step.name : [])),
  ];
  assert.equal(code, 1);
  assert.deepEqual(outline(trace.run), [token, 1, 'second', 'first']);
  assert.deepEqual(outline(trace.compare), [undefined, 0, 'first', 'second']);
});
