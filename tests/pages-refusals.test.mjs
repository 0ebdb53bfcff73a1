// What a page may not read, and what a wrong input file is told.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pageOf, runPage } from './support/page.mjs';
import { folderWith, run } from './support/run.mjs';

/** Each way to load a URL resolves to whether it got the file. */
const LOADERS = `const settled = (target) => new Promise((resolve) => {
    target.onload = target.onmessage = () => resolve(target.status !== 403 && target.status !== 404);
    target.onerror = () => resolve(false);
  });
  const loaders = {
    fetch: async (url) => (await fetch(url)).ok,
    import: (url) => import(url).then(() => true),
    script: (src) => settled(document.body.appendChild(Object.assign(document.createElement('script'), { src }))),
    worker: (url) => settled(new Worker(url)),
    xhr(url) { const xhr = new XMLHttpRequest(); xhr.open('GET', url); xhr.send(); return settled(xhr); },
    syncXhr(url) { const xhr = new XMLHttpRequest(); xhr.open('GET', url, false); xhr.send(); return xhr.status === 200; },
  };`;

test('a page reads no file outside its folder', async (t) => {
  const script = "postMessage('read');";
  const folder = folderWith(t, {
    'secret.js': script,
    'site-2/secret.js': script,
    'site/own.js': script,
  });
  const cwd = path.join(folder, 'site');
  const links = {
    'file-link.js': '../secret.js',
    up: '..',
    sibling: '../site-2',
    'own-link.js': 'own.js',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(cwd, name));
  const refused = [
    ...['../secret.js', '/%2e%2e/secret.js', '/..%2fsecret.js', '/..%5csecret.js', '/own.js%00'],
    ...['./file-link.js', './up/secret.js', './sibling/secret.js'],
    ...[`${folder}/secret.js`, `file://${folder}/secret.js`, `file://${cwd}/own.js`],
  ];
  const tryAll = `${LOADERS} (async () => {
    for (const url of ${JSON.stringify(['./own.js', './own-link.js', ...refused])}) {
      const got = [];
      for (const [name, load] of Object.entries(loaders)) try { if (await load(url)) got.push(name); } catch {}
      console.log(url + ':' + got);
    }
  })();`;
  fs.writeFileSync(path.join(cwd, 'page.html'), pageOf(tryAll));
  const { lines, stderr } = await runPage(t, {}, [], cwd);
  const all = 'fetch,import,script,worker,xhr,syncXhr';
  assert.deepEqual(lines, [
    `./own.js:${all}`,
    `./own-link.js:${all}`,
    ...refused.map((url) => `${url}:`),
  ]);
  assert.match(stderr, /cannot load .*file-link\.js: it is outside the page's folder/);
});

test("a page sees none of Node's globals", async (t) => {
  const names = 'typeof process + typeof require + typeof Buffer + typeof binding';
  const script = `console.log(${names}, setTimeout.constructor('return ${names}')());
    import('node:fs').catch((error) => console.log(error.name));`;
  const none = 'undefined'.repeat(4);
  assert.deepEqual((await runPage(t, { 'page.html': pageOf(script) })).lines, [
    `${none} ${none}`,
    'TypeError',
  ]);
});

const BUTTON = pageOf(
  'onclick = onmouseover = (event) => console.log(event.type, event.isTrusted);',
  '<button></button>',
);

for (const [line, problem, code = 2] of [
  ['click button', 'expected a time in milliseconds and an action, not "click button"'],
  ['5 tap button', '"tap" is not one of click, hover, type, key, scroll, resize, hide, show'],
  ['5 resize 100', 'expected "AT_MS resize WIDTH HEIGHT"'],
  ['5 key button Entre', '"Entre" is not the name of a key'],
  ['5 click ##', '"##" is not a valid selector'],
  ['5 click #none', 'nothing matches #none', 1],
]) {
  test(`the input line "${line}" is named by its number`, async (t) => {
    const result = await runPage(t, {
      'page.html': BUTTON,
      'user.input': `# A comment\n\n${line}`,
    });
    assert.deepEqual([result.stderr, result.code], [`bucle: user.input:3: ${problem}\n`, code]);
  });
}

test('a missing page or input file is named', async (t) => {
  const cwd = folderWith(t, { 'page.html': BUTTON });
  for (const args of [['none.html'], ['--input', 'none.html', 'page.html']]) {
    const { stderr, code } = await run(args, { cwd });
    assert.deepEqual(
      [stderr, code],
      ['bucle: cannot read none.html: no such file or directory\n', 1],
    );
  }
});

test('--click and a file saved on Windows give trusted input', async (t) => {
  const clicked = await runPage(t, { 'page.html': BUTTON }, ['--click', 'body > button']);
  assert.deepEqual(clicked.lines, ['mouseover true', 'click true']);
  const input = Buffer.from('\ufeff0 hover button\r\n', 'utf16le');
  assert.deepEqual((await runPage(t, { 'page.html': BUTTON, 'user.input': input })).lines, [
    'mouseover true',
  ]);
});

test('an action that is not UTF-8 is warned of, and a comment is not', async (t) => {
  const input = Buffer.from('# año\n0 type button año\n', 'latin1');
  const { stderr, code } = await runPage(t, { 'page.html': BUTTON, 'user.input': input });
  const warning = 'bucle: user.input:2: a character is unreadable. Save the file as UTF-8\n';
  assert.deepEqual([stderr, code], [warning, 0]);
});

test('an element that comes late is waited for, but not for ever', async (t) => {
  const late = `onclick = () => console.log('click');
    setTimeout(() => document.body.append(document.createElement('button')), 3000);`;
  const options = ['--clock', 'virtual', '--click', 'button'];
  assert.deepEqual((await runPage(t, { 'page.html': pageOf(late) }, options)).lines, ['click']);
  const never = await runPage(t, { 'page.html': pageOf('setInterval(() => {}, 100);') }, options);
  assert.deepEqual([never.stderr, never.code], ['bucle: --click: nothing matches button\n', 1]);
});
