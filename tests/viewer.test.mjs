// The page of `bucle trace --html`, in real Chromium, on real traces.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { english } from '../viewer/words/english.ts';
import { spanish } from '../viewer/words/spanish.ts';
import { launchChromium } from './support/chromium.mjs';
import { explore, failuresOf } from './support/explore.mjs';
import { folderWith, root } from './support/run.mjs';
import { editTrace, openViewer, tracePage } from './support/viewer.mjs';

const browser = await launchChromium();
after(() => browser.close());

const open = (t, file, options) => openViewer(t, browser, file, options);
const view = async (t, files, { args, ...options } = {}) =>
  open(t, await tracePage(t, files, args), options);

const TITLE = '.headline strong';
const LIT_LINE = '.source [aria-current] .line-number';

const ORDER = {
  'order.cjs': `async function load() {
  await new Promise((resolve) => setTimeout(function ring() { resolve(); }, 20));
  console.log('loaded');
}
setImmediate(function soon() {
  require('node:fs').readFile(__filename, function read() { console.error('read'); });
});
queueMicrotask(() => {});
process.nextTick(function tick() { console.log('tick'); });
load();
console.log('script');
`,
};

const PAGE = {
  'page.html': `<div id="box">old</div>
<script>
  box.textContent = 'unseen';
  requestAnimationFrame(function draw() { box.textContent = 'seen'; });
</script>`,
};

// Both steps that follow the reads are the same function at the same line.
const RACE = {
  'race.cjs': `const { stat } = require('node:fs');
let last;
const ask = (name) => stat(__filename, function answer() { last = name; });
console.log('asking');
process.nextTick(function begin() { ask('old'); ask('new'); });
process.on('beforeExit', function check() { if (last !== 'new') throw new Error('stale answer'); });
`,
};

async function viewRace(t, options) {
  const report = await explore(['--jobs', '1', 'race.cjs'], { cwd: folderWith(t, RACE) });
  const [{ replay }] = failuresOf(report);
  return view(t, RACE, { args: ['--replay', replay], ...options });
}

test('each step shows its line, its stack, its phase and the queues', async (t) => {
  const { text, texts, press, queues } = await view(t, ORDER);
  assert.deepEqual(await texts('.steps code'), [
    ...[
      '(top level)',
      'tick',
      'queueMicrotask callback',
      'soon',
      'read',
      'ring',
      'load',
      'exit code 0',
    ],
  ]);
  const waiting = { tasks: ['soon'], timers: ['ring'], promises: ['load'] };
  assert.deepEqual(await queues(), { ticks: ['tick'], microtasks: ['queueMicrotask'], ...waiting });
  assert.ok((await texts('.source .syntax-keyword')).includes('await'));

  await press('ArrowRight');
  assert.deepEqual(await queues(), {
    ticks: ['>tick'],
    microtasks: ['queueMicrotask'],
    ...waiting,
  });
  assert.equal(await text(LIT_LINE), '9');
  assert.equal(await text('.stack li code'), 'tick');
  assert.equal(await text('.source .echo'), 'tick');

  await press('ArrowRight', 'ArrowRight');
  assert.equal(await text('.segment.lit'), 'check');
  assert.equal((await queues()).io.length, 1);

  await press('End', 'ArrowLeft');
  assert.equal(
    await text('.sentence'),
    'Asked for in step 1, with await at line 2. Its promise was settled in step 6.',
  );
  assert.equal(await text('.segment.lit'), 'timers');
  assert.deepEqual(await queues(), { microtasks: ['>load'] });
});

test('a line of output leads to its causes, and Back returns', async (t) => {
  const { page, text, texts, press } = await view(t, ORDER);
  await page.locator('.console samp', { hasText: 'read' }).click();
  assert.deepEqual(await texts('.causes :is(.who code, samp)'), [
    'read',
    'read',
    'soon',
    '(top level)',
  ]);
  assert.match(await text('.causes .how'), /Printed at line 6.*at line 6.*setImmediate at line 5/);
  assert.equal(new URL(page.url()).hash, '#step=5&line=3');

  await page.locator('.causes a', { hasText: 'soon' }).click();
  assert.equal(await text(TITLE), 'soon');
  await page.goBack();
  assert.equal(await text('.console [aria-selected=true] samp'), 'read');

  await press('n');
  assert.equal(await text(LIT_LINE), '3');
  await press('c');
  assert.equal(await text(TITLE), '(top level)');
});

test('a link opens the step that it was copied at', async (t) => {
  const file = await tracePage(t, ORDER);
  const first = await open(t, file, { permissions: ['clipboard-read', 'clipboard-write'] });
  await first.page.getByLabel('Hide later lines').check();
  await first.press('ArrowRight');
  await first.click('Copy a link to this step');
  await first.page.getByText('Link copied').waitFor();
  const link = new URL(await first.page.evaluate(() => navigator.clipboard.readText()));

  const { page, text, texts } = await open(t, file, { hash: link.hash.slice(1) });
  assert.equal(await text(TITLE), 'tick');
  assert.deepEqual(await texts('.console samp'), ['script', 'tick']);
  for (const [hash, title] of [
    ['step=999', 'exit code 0'],
    ['step=<b>&line=-1&call=x&view=natural&lang=xx&theme=x', '(top level)'],
  ]) {
    await page.goto(`${page.url().split('#')[0]}#${hash}`);
    assert.equal(await text(TITLE), title);
  }
});

test('it plays to the end, and the slider and the timeline scrub', async (t) => {
  const { page, text, click } = await view(t, ORDER);
  await page.getByLabel('Speed').selectOption('20');
  await click('Play');
  await page.locator(TITLE, { hasText: 'exit code 0' }).waitFor();
  assert.equal(await page.getByRole('button', { name: 'Pause' }).count(), 0);

  await page.getByRole('slider').fill('2');
  assert.equal(await text(TITLE), 'queueMicrotask callback');

  const { x, y, width, height } = await page.locator('.plot').boundingBox();
  await page.mouse.move(x + 1, y + height - 10);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height - 10);
  await page.mouse.up();
  assert.equal(await text(TITLE), 'soon');
  await click('Zoom in');
  assert.equal(await text('.plot .mark'), '2 | 3 | 4 | 5');
  await click('Time');
  assert.match(await text('.plot .mark'), /^0 µs .* 20 ms$/);
});

test('built-in steps are folded until asked for, and change no number', async (t) => {
  const files = {
    'stream.cjs': `require('node:fs').createReadStream(__filename).on('close', function closed() {}).resume();`,
  };
  const { page, text, texts, press } = await view(t, files, { hash: 'step=2' });
  const folded = await texts('.steps .step-number');
  assert.ok(folded.every((label) => !label.includes('.')));
  const title = await text(TITLE);

  await page.getByLabel('Built-in steps').check();
  const labels = await texts('.steps .step-number');
  assert.ok(labels.length > folded.length);
  assert.deepEqual(
    labels.filter((label) => !label.includes('.')),
    folded,
  );
  assert.equal(await text(TITLE), title);

  await page.locator('.steps .builtin').first().click();
  assert.match(await text('.headline .number'), /^Step\d\.1$/);
  await press('b');
  assert.deepEqual(await texts('.steps .step-number'), folded);
});

test('a cause is named by the user’s call, not by the tick that it began with', async (t) => {
  const files = {
    'client.mjs': `import http from 'node:http';
      const server = http.createServer((request, reply) => reply.end()).listen(0, '127.0.0.1', () => {
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, function answered(reply) {
          reply.resume();
          server.close();
        });
      });`,
  };
  const { page, text } = await view(t, files);
  assert.equal(await text(TITLE), '(start)');
  await page.locator('.steps .line', { hasText: 'answered' }).click();
  assert.match(await text('.sentence'), /^Asked for in step \d+, with net\.\w+ at line 3\.$/);
});

test('with --calls, the stack grows and shrinks within a step', async (t) => {
  const files = {
    'calls.cjs': `function inner() {\n  console.log('deep');\n}\nfunction outer() { inner(); }\nouter();`,
  };
  const { text, texts, press } = await view(t, files, { args: ['--calls'] });
  const seen = [];
  for (let beat = 0; beat < 5; beat++) {
    seen.push([
      await text('.stack li code'),
      await text(LIT_LINE),
      await text('.console .now samp'),
    ]);
    await press('ArrowRight');
  }
  assert.deepEqual(seen, [
    ['outer | (top level)', '4', ''],
    ['inner | outer | (top level)', '1', ''],
    ['inner | outer | (top level)', '2', 'deep'],
    ['outer | (top level)', '1', 'deep'],
    ['(top level)', '4', 'deep'],
  ]);
  assert.deepEqual(await texts('.stack li'), []);
  await press('ArrowLeft');
  assert.equal(await text('.sentence'), 'outer leaves the call stack.');
});

test('a frame shows the changes that it painted and those that nobody saw', async (t) => {
  const { page, text, queues } = await view(t, PAGE);
  assert.deepEqual(await queues(), { frame: ['draw'] });
  assert.equal(await text('.segment.lit'), 'task');
  await page.locator('.steps .line', { hasText: 'draw' }).click();
  assert.equal(await text('.segment.lit'), 'rAF');
  assert.match(await text('[data-fate=willPaint] code'), /→ "seen"$/);
  await page.locator('.steps .line', { hasText: 'paint' }).click();
  assert.match(await text('[data-fate=painted] code'), /^div#box text .* → "seen"$/);
  assert.match(await text('[data-fate=undone] code'), /^div#box text .* → "unseen"$/);
});

test('input has its cause outside the program, and a package leaves the user’s file open', async (t) => {
  const files = {
    'page.html': `<button id="go">Go</button>
      <script src="node_modules/kit/kit.js"></script>
      <script>go.onclick = function press() { later(); };</script>`,
    'node_modules/kit/kit.js': 'function later() { setTimeout(function inside() {}); }',
    'user.input': '100 click #go',
  };
  const { page, text } = await view(t, files, {
    args: ['--clock', 'virtual', '--input', 'user.input'],
  });
  await page.locator('.steps .line', { hasText: 'inside' }).click();
  assert.match(await text('.causes .who'), /^\d+inside \| \d+press \| outside the program$/);
  assert.equal(await text('.source option:checked'), 'page.html');
});

test('each thread has a lane, with arrows for messages and marks on long tasks', async (t) => {
  const files = {
    'main.cjs': `const worker = new (require('node:worker_threads').Worker)('./worker.cjs');
      worker.on('message', function answer() { worker.terminate(); }).postMessage('go');`,
    'worker.cjs': `const { parentPort } = require('node:worker_threads');
      parentPort.on('message', function crunch() {
        for (const began = performance.now(); performance.now() - began < 60; );
        parentPort.postMessage('done');
      });`,
  };
  const { page, text, texts, click, press, queues } = await view(t, files);
  assert.deepEqual(await texts('.lane-names li'), ['main', 'worker 1']);
  assert.deepEqual(await queues(), { io: ['Worker'] });
  assert.equal(await page.locator('.long-task').count(), 1);
  assert.ok((await page.locator('.arrow.message').count()) >= 2);

  await click('1 long task');
  assert.equal(await text(TITLE), 'crunch');
  assert.match(await text('.headline .badge'), /^message \| worker 1 \| long task: 60(\.\d)? ms$/);
  assert.equal(await text('.source option:checked'), 'worker.cjs');
  await press('ArrowRight');
  assert.match(await text('.sentence'), /with postMessage at worker\.cjs:4\.$/);
  assert.equal(await text('.source option:checked'), 'main.cjs');
});

test('short microtasks that hold the loop together are one long task', async (t) => {
  const files = {
    'starve.cjs': `let rounds = 0;
      queueMicrotask(function spin() {
        for (const began = performance.now(); performance.now() - began < 10; );
        if (++rounds < 7) queueMicrotask(spin);
      });`,
  };
  const { text } = await view(t, files, { hash: 'step=8' });
  assert.match(await text('.headline .badge'), /long task: 70(\.\d)? ms$/);
  assert.equal(await text('.causes .who'), '8spin | 7spin×6 | 1(top level)');
});

test('a replay opens beside the natural order, where they part', async (t) => {
  const { text, press, click } = await viewRace(t);
  assert.equal(await text('p.parting'), 'The two orders share 2 steps and part at step 3.');
  assert.equal(await text('.side-head .badge'), 'uncaught error | exit code 0');
  assert.equal(await text(TITLE), 'answer | answer');
  assert.equal(await text('[data-mark=parting] .step-number'), '3 | 3');
  await press('ArrowLeft');
  assert.equal(await text(TITLE), 'begin | begin');
  await press('End');
  assert.equal(await text('.sentence'), 'stale answer | The program ended with exit code 0.');
  await click('Replayed order');
  assert.equal(await text(LIT_LINE), '6');
  assert.equal(await text('.source .note'), 'thrown here');
});

test('a long run shows its gap and its ending with a bounded page', async (t) => {
  const files = {
    'long.cjs': `let turns = 0;
      setImmediate(function turn() { console.log(turns); if (++turns < 120000) setImmediate(turn); });
      setInterval(function forever() {}, 60000);`,
  };
  const args = ['--clock', 'virtual', '--for', '10s'];
  const { page, text, texts, press, queues } = await view(t, files, { args, hash: 'step=50001' });
  assert.match(await text('.notice'), /20,001 steps are missing/);
  assert.match(await text('.headline .badge'), /20,001 steps were dropped here/);
  assert.equal(await page.locator('.plot .gap').count(), 1);
  assert.equal(await text('.console .now samp'), '70000');

  await press('End');
  assert.equal(await text(TITLE), 'stopped by --for');
  assert.deepEqual(await queues(), { timers: ['forever'] });
  assert.equal((await texts('.console samp')).at(-1), '119999');
  assert.ok((await page.locator('*').count()) < 1500);
  await page.locator('.console .long-list').evaluate((list) => list.scrollTo(0, 0));
  await page.locator('.console samp', { hasText: /^0$/ }).waitFor();
});

test('markup in output, source, names and the DOM stays text', async (t) => {
  const markup = `</script><!--<script><img src=x onerror=alert(1)> $& __TRACE_JSON__ {step} a|b`;
  const name = '<img src=x onerror=alert(1)>.js';
  const source = `const text = ${JSON.stringify(markup)};
setTimeout({ ${JSON.stringify(markup)}() { console.log(text); document.body.title = text; } }[text]);
console.log('\\x1b[31mred\\x1b[0m \\u202ereversed\\x07');
setTimeout(() => { throw new Error(text); }, 100);`;
  const args = ['--clock', 'virtual', '--host', 'browser'];
  const { page, text, texts, press } = await view(t, { [name]: source }, { args });
  assert.equal(await text('h1'), name);
  assert.equal(await page.title(), `${name} · bucle trace`);
  assert.deepEqual(await texts('.source .line > code'), source.split('\n'));
  assert.deepEqual((await texts('.console samp')).slice(0, 2), [
    'red \\u{202e}reversed\\u{7}',
    markup,
  ]);
  await page.locator('.console samp').nth(1).click();
  assert.equal(await text(TITLE), markup);
  assert.ok((await texts('.changes ins')).includes(JSON.stringify(markup)));
  await press('End');
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.locator('script').count(), 2);
});

test('it speaks the reader’s language and follows their theme, and both can be switched', async (t) => {
  const { page, text, click } = await view(t, ORDER, {
    locale: 'es-MX',
    colorScheme: 'dark',
    hash: 'step=2',
  });
  const background = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  assert.equal(await text('.sentence'), 'Se pidió en el paso 1, con nextTick (línea 9).');
  assert.equal(await page.getAttribute('html', 'lang'), 'es');
  assert.equal(await background(), 'rgb(15, 17, 24)');
  await click('English');
  assert.equal(await text(':focus'), 'Español');
  assert.equal(await text('.sentence'), 'Asked for in step 1, with nextTick at line 9.');
  await click('Switch between light and dark');
  assert.equal(await background(), 'rgb(243, 244, 248)');
});

test('both languages fill in the same values', () => {
  const valuesOf = (words) =>
    typeof words === 'string'
      ? words.split('|').map((form) => form.match(/\{\w+\}/g)?.sort())
      : Object.fromEntries(Object.entries(words).map(([key, each]) => [key, valuesOf(each)]));
  assert.deepEqual(valuesOf(spanish), valuesOf(english));
});

test('the keyboard alone reaches the lists and the help', async (t) => {
  const { page, text, press } = await view(t, ORDER);
  await page.getByRole('listbox', { name: 'Console' }).focus();
  await press('ArrowDown');
  assert.equal(await text('.console [aria-selected=true] samp'), 'tick');
  await press('Tab', 'Tab', 'Tab', 'ArrowDown');
  assert.equal(await text(TITLE), 'queueMicrotask callback');
  await press('?', 'ArrowRight');
  assert.ok(await page.getByRole('dialog').isVisible());
  await press('Escape', 'Home');
  assert.equal(await text(TITLE), '(top level)');
});

test('axe finds no fault, and nothing is wider than the screen', async (t) => {
  const axe = fs.readFileSync(
    path.join(root, 'tests/packages/node_modules/axe-core/axe.min.js'),
    'utf8',
  );
  const narrow = { width: 360, height: 740 };
  for (const { page, texts } of [
    await view(t, ORDER, { hash: 'step=5&line=3' }),
    await view(t, PAGE, { hash: 'step=3&theme=dark&lang=es', viewport: narrow }),
    await viewRace(t, { viewport: { width: 1024, height: 768 } }),
  ]) {
    assert.notEqual((await texts('.steps .line')).length, 0);
    await page.evaluate(axe);
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ['violations'] }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, page.viewportSize().width);
  }
});

test('values from a later release are shown as they are', async (t) => {
  const file = await tracePage(t, ORDER);
  editTrace(file, (json) =>
    json
      .replace('"immediate"', '"constructor"')
      .replace('"check"', '"twilight"')
      .replace('"reason":"exit"', '"novel":1,"reason":"eclipse"'),
  );
  const { text } = await open(t, file, { hash: 'step=4' });
  assert.equal(await text('.headline .badge'), 'constructor');
  assert.equal(await text('.core-phase'), 'twilight');
  assert.equal(await text('header .badge'), 'eclipse | virtual clock');
});

test('a trace that cannot be read says why', async (t) => {
  const file = await tracePage(t, ORDER);
  editTrace(file, (json) => json.replace('"version":1', '"version":2'));
  assert.match(await (await open(t, file)).text('[role=alert]'), /format version 2/);
  editTrace(file, (json) => json.slice(0, 500));
  assert.match(await (await open(t, file)).text('[role=alert]'), /does not hold a whole trace/);
});
