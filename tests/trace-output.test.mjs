// The table, the page, Chrome's format and the stored JSON that `bucle trace` writes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { launchChromium } from './support/chromium.mjs';
import { bucle, execute, folderWith, root, run } from './support/run.mjs';
import { resolve, summary, traceOf } from './support/trace.mjs';
import { editTrace, openViewer, tracePage } from './support/viewer.mjs';

const FIXTURES = path.join(root, 'tests/fixtures/trace');
const PROGRAM = fs.readFileSync(path.join(FIXTURES, 'order.js'), 'utf8');

async function tableOf(t, source, width, options = []) {
  const cwd = folderWith(t, { 'a.js': source });
  const env = { COLUMNS: String(width) };
  return (await run(['trace', '--clock', 'virtual', ...options, 'a.js'], { cwd, env })).stdout;
}

test('the table explains the order', async (t) => {
  const rows = (await tableOf(t, PROGRAM, 200)).split('\n');
  const isTime = (cell) => /^[\d.]+(µs|ms|s)$/.test(cell);
  const cells = (row) => row.trim().split(/ {2,}/);
  assert.deepEqual(
    rows.slice(0, 8).map((row) =>
      cells(row)
        .filter((cell) => !isTime(cell))
        .join(' | '),
    ),
    [
      '# | phase | kind | function | scheduled by | waited | ran | ticks | microtasks | tasks | output',
      '1 | main | script | (top level) a.js:1 | #2 | #3 | #4 #5 | start',
      'end',
      '2 | main | tick | tick a.js:8 | #1 nextTick a.js:8 | #3 | #4 #5 | tick',
      '3 | main | microtask | load a.js:3 | #1 await a.js:3 | #4 #5 | after await',
      '4 | timers | timer | timeout a.js:6 | #1 setTimeout(1) a.js:6 | #5 | timeout',
      '5 | check | immediate | immediate a.js:7 | #1 setImmediate a.js:7 | immediate',
      rows[7],
    ],
  );
  assert.match(rows[7], /^5 steps in .*\. Exit code 0\.$/);
});

test('the table fits the width and loses no output', async (t) => {
  const source = `${PROGRAM}setTimeout(function aFunctionWithAVeryLongNameIndeed() {
    console.log('漢'.repeat(100), 'ñ'.repeat(300));
  }, 5);`;
  for (const width of [40, 60, 80, 120]) {
    const table = await tableOf(t, source, width);
    for (const row of table.split('\n')) {
      assert.ok(row.replaceAll('漢', '..').length <= width, `wider than ${width}: ${row}`);
    }
    assert.deepEqual([table.match(/漢/g).length, table.match(/ñ/g).length], [100, 300]);
  }
  assert.match(await tableOf(t, PROGRAM, 80), /A width of \d+ would also show: waited, ran/);
});

test("the program's text cannot steer the terminal", async (t) => {
  const source = `
    const text = '\\x1b[31mred\\x1b[0m \\x1b]0;title\\x07 \\r \\x9b2J \\u202e';
    const named = { [text]() { console.log(text); throw new Error(text); } };
    setTimeout(named[text]);
    process.stdout.write(Buffer.from([0x9b, 10]));`;
  const table = await tableOf(t, source, 300);
  assert.doesNotMatch(table.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
  assert.ok(table.includes('red \\x1b]0;title\\x07 \\x0d \\x9b2J \\u202e'), table);
});

test('the table has colour on a terminal, unless NO_COLOR is set', async (t) => {
  const cwd = folderWith(t, { 'a.js': PROGRAM });
  const onTerminal = async (NO_COLOR) => {
    const command = 'stty cols 70; "$BUCLE" trace a.js';
    const env = { BUCLE: bucle, TERM: 'xterm', NO_COLOR };
    return (await execute('script', ['-qec', command, '/dev/null'], { cwd, env })).stdout;
  };
  const coloured = await onTerminal('');
  assert.ok(coloured.includes('\x1b[36mmicrotask\x1b[0m'), coloured);
  for (const row of stripVTControlCharacters(coloured).split('\r\n')) assert.ok(row.length <= 70);
  const plain = await onTerminal('1');
  assert.ok(plain.includes('microtask') && !plain.includes('\x1b'), plain);
});

test('the table says what a frame painted, and what it never showed', async (t) => {
  const source = `const list = document.body;
    list.title = 'brief';
    list.removeAttribute('title');
    for (let i = 0; i < 50; i++) list.append(document.createElement('p'));
    for (let i = 0; i < 30; i++) list.setAttribute('data-' + i, '');`;
  const inPage = (code) => tableOf(t, code, 200, ['--host', 'browser']);
  assert.match(await inPage(source), /\(no frame followed\) +never shown/);
  const table = await inPage(`${source} requestAnimationFrame(() => {});`);
  assert.match(table, /never shown #\d: body title none → "brief"\n/);
  assert.match(table, /painted #\d: p added to body \(50 times\)\n/);
  assert.match(table, /and 13 more changes\n/);
});

test('the table says where steps were dropped', async (t) => {
  const source = 'let left = 100_010; (function next() { if (--left) setImmediate(next); })();';
  const rows = (await tableOf(t, source, 120)).split('\n').slice(50_000, 50_003);
  assert.match(rows.join('\n'), /^ +50000 .*\n… 10 steps dropped …\n +50001 /);
});

test('--json is all that standard output holds, whatever a child writes', async (t) => {
  const source = "require('child_process').execSync('echo child', { stdio: 'inherit' });";
  const { trace, result } = await traceOf(t, { 'a.js': source });
  assert.deepEqual([trace.format, trace.version, result.stderr], ['bucle-trace', 1, 'child\n']);
});

test("--html holds the trace, in which the program's text stays text", async (t) => {
  const text = '</script><script>alert(1)</script><!-- __TRACE_JSON__ $& \u2028';
  const source = `console.log(${JSON.stringify(text)});`;
  const cwd = folderWith(t, { 'a.js': source, 'out.html': 'x'.repeat(1e6) });
  const { stdout, code } = await run(['trace', '--html', 'out.html', 'a.js'], { cwd });
  assert.deepEqual([stdout, code], [`${text}\n`, 0]);
  const page = fs.readFileSync(path.join(cwd, 'out.html'), 'utf8');
  assert.ok(page.trimEnd().endsWith('>'), 'the old contents are gone');
  const [, json] = /<script id="trace" type="application\/json">([^<]*)<\/script>/.exec(page);
  const { output, sources } = resolve(JSON.parse(json).run);
  assert.deepEqual([output[0].text, sources[0].text], [`${text}\n`, source]);
});

test('--perfetto has a slice for each step, and an arrow from its cause', async (t) => {
  const source = `const { Worker } = require('worker_threads');
    const code = "require('worker_threads').parentPort.postMessage(1)";
    new Worker(code, { eval: true }).on('message', function answer() { console.log('got'); });`;
  const options = ['--clock', 'virtual', '--perfetto', 'out.json'];
  const { steps, cwd } = await traceOf(t, { 'a.js': source }, options);
  const { traceEvents } = JSON.parse(fs.readFileSync(path.join(cwd, 'out.json'), 'utf8'));
  const ofType = (type) => traceEvents.filter((event) => event.ph === type);
  const slices = ofType('X');
  assert.equal(slices.length, steps.length);
  assert.deepEqual(
    ofType('M').map((event) => event.args.name),
    ['bucle', 'main', 'worker 1'],
  );
  const rowAt = ({ tid, ts }) =>
    slices.findIndex(
      (slice) => slice.tid === tid && slice.ts <= ts && ts + 0.01 < slice.ts + slice.dur,
    );
  const arrows = ofType('f').map((end) => [
    rowAt(ofType('s').find((start) => start.id === end.id)),
    rowAt(end),
  ]);
  const caused = steps.filter((step) => step.task?.by >= 0);
  assert.deepEqual(
    arrows,
    caused.map((step) => [step.task.by, step.row]),
  );
  assert.ok(arrows.some(([from, to]) => slices[from].tid !== slices[to].tid));
  assert.equal(slices.find((slice) => slice.name === 'message answer').args.output, 'got\n');
});

test('an output that cannot be written, or is a program, is refused before the run', async (t) => {
  const files = { 'a.js': 'console.log(1)', 'a.html': '<p>' };
  const cwd = folderWith(t, files);
  for (const [args, complaint] of [
    [['--html', 'absent/out.html', 'a.js'], /cannot write absent\/out.html: No such file/],
    [['--html', 'a.js', 'argument'], /would overwrite the program a.js/],
    [['--perfetto', './a.html', 'a.html'], /would overwrite the program .\/a.html/],
  ]) {
    const { stdout, stderr, code } = await run(['trace', ...args], { cwd });
    assert.deepEqual([stdout, code], ['', 2]);
    assert.match(stderr, complaint);
  }
  for (const [name, text] of Object.entries(files)) {
    assert.equal(fs.readFileSync(path.join(cwd, name), 'utf8'), text);
  }
  const full = await run(['trace', '--html', '/dev/full', 'a.js'], { cwd });
  assert.equal(full.code, 1);
  assert.match(full.stderr, /cannot write \/dev\/full: No space left/);
});

test('a trace of today has every field of the stored one, with the same meaning', async (t) => {
  const stored = JSON.parse(fs.readFileSync(path.join(FIXTURES, 'version-1.json'), 'utf8'));
  const today = await traceOf(t, { 'order.js': PROGRAM }, ['--clock', 'virtual', '--calls']);
  const fieldsOf = (value, name) =>
    typeof value === 'object' && !Array.isArray(value)
      ? Object.entries(value).flatMap(([key, part]) => fieldsOf(part, `${name}.${key}`))
      : `${name}: ${typeof value}`;
  const missing = new Set(fieldsOf(stored, '')).difference(new Set(fieldsOf(today.trace, '')));
  assert.deepEqual([...missing], []);
  const meaning = ({ shown, calls }) => [
    shown.map((step) => summary(step) + step.printed),
    calls.map(({ push, name }) => [push, name]),
  ];
  assert.deepEqual(meaning(today), meaning(resolve(stored.run)));
});

test("today's page opens the stored trace", async (t) => {
  const file = await tracePage(t, { 'other.js': '' });
  editTrace(file, () => fs.readFileSync(path.join(FIXTURES, 'version-1.json'), 'utf8'));
  const browser = await launchChromium();
  const viewer = await openViewer(t, browser, file).finally(() => t.after(() => browser.close()));
  await viewer.press('End');
  assert.match(await viewer.text('.console'), /start.*end.*tick.*after await.*timeout.*immediate/s);
});
