// What a page can do that a recording from Chromium cannot show.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { explore } from './support/explore.mjs';
import { pageOf, runPage } from './support/page.mjs';
import { folderWith, run } from './support/run.mjs';

const { WebSocketServer } = createRequire(new URL('packages/', import.meta.url))('ws');
const VIRTUAL = ['--clock', 'virtual'];

test('a hidden page has no frames, and its timers wait for whole seconds', async (t) => {
  const script = `const log = (text) => () => console.log(text, Math.floor(performance.now() / 100));
    document.onvisibilitychange = () => {
      log(document.visibilityState)();
      if (!document.hidden) return;
      requestAnimationFrame(log('frame'));
      setTimeout(() => { log('timer')(); setTimeout(log('next timer'), 10); }, 10);
      onmessage = log('message');
      postMessage(0);
    };`;
  const files = { 'page.html': pageOf(script), 'user.input': '150 hide\n5050 show' };
  const { lines } = await runPage(t, files, VIRTUAL);
  assert.deepEqual(lines, [
    'hidden 1',
    'message 1',
    'timer 10',
    'next timer 20',
    'visible 50',
    'frame 50',
  ]);
});

test('after five hidden minutes, chained timers run once a minute', async (t) => {
  const script = `const id = setInterval(() => {
    const seconds = Math.round(performance.now() / 1000);
    if (seconds >= 299) console.log(seconds);
    if (seconds >= 480) clearInterval(id);
  }, 100);`;
  const { lines } = await runPage(
    t,
    { 'page.html': pageOf(script), 'user.input': '0 hide' },
    VIRTUAL,
  );
  assert.deepEqual(lines, ['299', '300', '360', '420', '480']);
});

test('--frame-rate sets the time between frames', async (t) => {
  const script = `const frame = () => new Promise(requestAnimationFrame);
    frame().then(async (first) => console.log(Math.round((await frame()) - first)));`;
  const files = { 'page.html': pageOf(script) };
  assert.deepEqual((await runPage(t, files, VIRTUAL)).lines, ['17']);
  assert.deepEqual((await runPage(t, files, [...VIRTUAL, '--frame-rate', '10'])).lines, ['100']);
  const refused = await runPage(t, files, ['--frame-rate', '0']);
  assert.deepEqual(
    [refused.code, refused.stderr],
    [2, 'bucle: --frame-rate must be from 1 to 1000, not 0\n'],
  );
});

test('a page talks to a server by WebSocket, fetch and XMLHttpRequest', async (t) => {
  const server = http.createServer((request, response) => request.pipe(response));
  new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data, binary) => socket.send(data, { binary }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const script = `const host = '127.0.0.1:${server.address().port}';
    const socket = new WebSocket('ws://' + host, 'chat');
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      console.log('open', socket.protocol);
      socket.send('text');
      socket.send(new Uint8Array([1, 2]));
    };
    socket.addEventListener('message', () => queueMicrotask(() => console.log('microtask')));
    socket.onmessage = ({ data }) => {
      console.log(data.byteLength ?? data);
      if (data.byteLength) socket.close(4000, 'done');
    };
    socket.onclose = async ({ code, reason, wasClean }) => {
      console.log(code, reason, wasClean);
      console.log(await (await fetch('http://' + host, { method: 'POST', body: 'fetched' })).text());
      const request = new XMLHttpRequest();
      request.onload = () => console.log(request.responseText);
      request.open('PUT', 'http://' + host);
      request.send('requested');
    };`;
  const { lines, code } = await runPage(t, { 'page.html': pageOf(script) });
  assert.deepEqual(lines, [
    'open chat',
    'microtask',
    'text',
    'microtask',
    '2',
    '4000 done true',
    'fetched',
    'requested',
  ]);
  assert.equal(code, 0);
});

test('an uncaught error is reported with its line, and the page goes on and exits with 1', async (t) => {
  const page = pageOf("setTimeout(() => console.log('on'));\nnull.a;");
  const { lines, stderr, code } = await runPage(t, { 'page.html': page });
  assert.deepEqual([lines, code], [['on'], 1]);
  assert.match(stderr, /^Uncaught TypeError: .*\n +at .*page\.html:2:6\n$/);
});

test('navigating says that it is unsupported', async (t) => {
  const script =
    "location.href = 'other.html'; document.forms[0].submit(); console.log(location.href);";
  const { lines, stderr } = await runPage(t, { 'page.html': pageOf(script, '<form></form>') });
  assert.deepEqual(lines, ['http://localhost/page.html']);
  assert.equal(stderr, 'bucle: navigating is not supported\n'.repeat(2));
});

test('--host browser runs a script in a blank page, as a module if it needs that', async (t) => {
  const cwd = folderWith(t, {
    'classic.js': 'console.log(document.readyState, document.currentScript.parentNode.localName);',
    'module.ts':
      "import { word } from './word.js';\nconst said: string = word;\nconsole.log(said, document.readyState);",
    'word.js': "export const word = 'imported';",
    'app.jsx': 'console.log(<p />);',
    'bare.js': "import 'react';",
  });
  const inPage = (file) => run(['--host', 'browser', file], { cwd });
  assert.equal((await inPage('classic.js')).stdout, 'loading body\n');
  assert.equal((await inPage('module.ts')).stdout, 'imported interactive\n');
  for (const file of ['app.jsx', 'bare.js']) {
    const { stderr, code } = await inPage(file);
    assert.ok(stderr.includes(`npx esbuild ${file} --bundle`), stderr);
    assert.equal(code, 1);
  }
});

test('a page is read in the encoding that it was saved in', async (t) => {
  const page = pageOf(
    'console.log(`é\n` + document.compatMode, document.body.firstChild.data)',
    'ñ',
  );
  const utf16 = Buffer.from(`\ufeff${page}`, 'utf16le');
  for (const saved of [
    page,
    `\ufeff${page.replaceAll('\n', '\r\n')}`,
    utf16,
    Buffer.from(utf16).swap16(),
    Buffer.from(page.replace('<body>', '<meta charset="windows-1252">$&'), 'latin1'),
  ]) {
    assert.equal((await runPage(t, { 'page.html': saved })).stdout, 'é\nCSS1Compat ñ\n');
  }
});

async function ordersOf(t, script, input = '', runs = 40) {
  const cwd = folderWith(t, {
    'page.html': pageOf(script, '<button></button>'),
    'user.input': input,
  });
  const args = ['--runs', `${runs}`, '--input', 'user.input', 'page.html'];
  const { outcomes, inconclusive } = await explore(args, { cwd });
  assert.equal(inconclusive, 0);
  return outcomes.map(({ stdout }) => stdout.replaceAll('\n', '')).sort();
}
const SAY = 'const say = (text) => () => console.log(text);';

test('explore moves frames, input and replies', async (t) => {
  const later = (script) => `${SAY} setTimeout(() => { ${script} }, 100);`;
  const frame = later("requestAnimationFrame(say('f')); requestIdleCallback(say('i'));");
  assert.deepEqual(await ordersOf(t, frame), ['fi', 'if']);
  const click = `${SAY} onclick = say('c'); setTimeout(say('t'), 110);`;
  assert.deepEqual(await ordersOf(t, click, '100 click button'), ['ct', 'tc']);
  const reply = later("fetch('page.html').then(say('r')); setTimeout(say('t'), 20);");
  assert.deepEqual(await ordersOf(t, reply), ['rt', 'tr']);
});

test('explore lets the frame after a waking one come before a background task', async (t) => {
  const script = `${SAY} requestAnimationFrame(() => {
    scheduler.postTask(say('b'), { priority: 'background' });
    setTimeout(() => requestAnimationFrame(say('f')));
    for (const end = Date.now() + 3; Date.now() < end; );
  });`;
  assert.deepEqual(await ordersOf(t, script, '', 100), ['bf', 'fb']);
});

test('explore lets a posted task come before, between or after two near timers', async (t) => {
  const script = `${SAY} onclick = () => {
    setTimeout(() => setTimeout(say('p')));
    setTimeout(say('a'), 2);
    setTimeout(say('b'), 1);
  };`;
  const orders = await ordersOf(t, script, '100 click button', 150);
  assert.deepEqual(orders, ['abp', 'apb', 'bap', 'bpa', 'pab', 'pba']);
});

test('explore keeps the order that Chromium fixes', async (t) => {
  const script = `${SAY} onclick = () => {
    scheduler.postTask(say('g'), { priority: 'background' });
    setTimeout(say('d'));
    onmessage = say('e');
    postMessage(0);
    setTimeout(say('f'));
    scheduler.postTask(say('c'), { priority: 'user-blocking' });
    requestAnimationFrame(say('b'));
    queueMicrotask(say('a'));
  };`;
  assert.deepEqual(await ordersOf(t, script, '100 click button'), ['abcdefg']);
});
