// The Electron examples, and what explore, doctor and trace make of them.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { appWith, HOST } from './support/electron.mjs';
import { explore, failuresOf, findsNoRace, findsRace, replays } from './support/explore.mjs';
import { root, run } from './support/run.mjs';

const cwd = path.join(root, 'examples/electron');
const VIRTUAL = [...HOST, '--clock', 'virtual'];
const TYPING = [...HOST, '--input', 'spell-check/typing.input', 'spell-check'];
const RUNS = 80;

async function reportOf(tool, args, options = { cwd }) {
  const { stdout, stderr } = await run([tool, '--json', ...args], options);
  assert.notEqual(stdout, '', stderr);
  return JSON.parse(stdout);
}

test('explore finds and replays the stale spell-check answer', async () => {
  const failure = await findsRace([...TYPING, 'every'], RUNS, { cwd });
  assert.match(failure.error, /a stale spell-check answer came/);
  assert.match(failure.errorAt, /answer-every.js:8$/);
});

test('answering only the latest request, from an idle callback, has no race', async () => {
  const { stdout } = await run(['--clock', 'virtual', ...TYPING, 'latest'], { cwd });
  assert.equal(stdout, 'underlined: anx\n');
  await findsNoRace([...TYPING, 'latest'], RUNS, { cwd });
});

test("in a search, app.quit() does not hide a window's failure", async (t) => {
  const app = { cwd: appWith(t, { main: 'await open().loaded; app.quit();', page: 'missing();' }) };
  assert.equal((await run([...HOST, 'main.js'], app)).code, 0);
  const [failure] = failuresOf(await explore(['--runs', '1', ...HOST, 'main.js'], app));
  assert.equal(failure.error, 'missing is not defined');
  await replays(failure, [...HOST, 'main.js'], app);
});

test("sendSync freezes a window's timers and frames, and invoke does not", async () => {
  const { stdout, code } = await run([...VIRTUAL, 'send-sync'], { cwd });
  const [invoke, sendSync] = stdout.split('\n');
  assert.match(invoke, /^invoke: dark, after 7 timer ticks and 1[89] frames$/);
  assert.equal(sendSync, 'sendSync: dark, after 0 timer ticks and 0 frames');
  assert.equal(code, 0);
});

test('a hidden window serves as a worker', async () => {
  const { stdout, stderr, code } = await run([...HOST, 'hidden-worker'], { cwd });
  assert.deepEqual([stdout, stderr, code], ['25%\n50%\n75%\n100%\n9592 primes\n', '', 0]);
});

const placesOf = ({ findings }) =>
  findings.map(({ kind, file, line }) => `${kind} ${path.basename(file)}:${line}`);

test('doctor names a slow sendSync, and not the same wait in invoke', async () => {
  const report = await reportOf('doctor', [...HOST, 'send-sync']);
  assert.deepEqual(placesOf(report), ['blocking-call preload.js:5']);
  assert.match(report.findings[0].message, /ipcRenderer.sendSync held the loop/);
});

test('doctor names the line that blocks the main process', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.handle('search', () => {
        const used = () => process.threadCpuUsage().user / 1000;
        for (const end = used() + 200; used() < end; ) for (let step = 0; step < 1e6; step++);
      });
      open();`,
    preload: `ipcRenderer.invoke('search');`,
  });
  const report = await reportOf('doctor', [...HOST, 'main.js'], { cwd: app });
  assert.deepEqual(placesOf(report), ['long-task main.js:3']);
});

test('a trace has a lane for each process, and messages between the lanes', async () => {
  const { run: trace } = await reportOf('trace', [...VIRTUAL, 'hidden-worker']);
  const { threads, steps, tasks, places, sources, strings } = trace;
  assert.deepEqual(threads, [
    { name: 'main', loop: 'node' },
    { name: 'window 1', loop: 'browser' },
    { name: 'window 2', loop: 'browser' },
  ]);
  const arrows = steps.task.flatMap((task, step) => {
    if (strings[tasks.api[task]] !== 'postMessage' || tasks.from[task] < 0) return [];
    const [from, to] = [tasks.by[task], step].map((each) => threads[steps.thread[each]].name);
    const place = tasks.from[task];
    const file = path.basename(sources[places.source[place]].name);
    return `${from} to ${to} from ${file}:${places.line[place]}`;
  });
  for (const arrow of [
    'main to window 1 from main.js:21',
    'main to window 2 from main.js:22',
    'window 2 to window 1 from preload.js:10',
    'window 1 to window 2 from worker.html:21',
    'window 2 to main from index.html:6',
  ]) {
    assert.ok(arrows.includes(arrow), `${arrow} is not among:\n${arrows.join('\n')}`);
  }
});
