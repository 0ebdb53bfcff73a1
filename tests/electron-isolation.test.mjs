// What a page and its preload script can see of each other, and of Node.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { appWith, prints } from './support/electron.mjs';

const NODE_GLOBALS = `console.log(typeof require, typeof process, typeof Buffer, typeof module,
  typeof ipcRenderer, typeof fromPreload);`;
const NONE = 'undefined undefined undefined undefined undefined undefined';

test("a page reaches neither ipcRenderer, require nor its preload's globals", async (t) => {
  const app = appWith(t, {
    main: 'await open().loaded; open({ nodeIntegration: true });',
    preload: `window.fromPreload = globalThis.ipcRenderer = ipcRenderer;
      Array.prototype.fromPreload = 1;
      contextBridge.exposeInMainWorld('api', {
        ipcRenderer,
        object: () => ({}),
        promise: async () => {},
        fail() { throw new Error('thrown'); },
        sees: () => [typeof fromPage, [].fromPage, JSON.stringify(1)],
      });`,
    page: `${NODE_GLOBALS}
      var fromPage = Array.prototype.fromPage = JSON.stringify = 1;
      let thrown;
      try { api.fail(); } catch (error) { thrown = error; }
      const globalOf = (value) => value.constructor.constructor('return this')();
      const values = [api, api.object, api.object(), api.promise(), api.sees(), thrown];
      console.log(values.every((value) => globalOf(value) === window), api.ipcRenderer, [].fromPreload);
      console.log(...api.sees());
      import('electron').catch((error) => console.log(error.name));`,
  });
  const lines = [NONE, 'true {} undefined', 'undefined undefined 1', 'TypeError'];
  await prints(app, [...lines, ...lines]);
});

test("the preload's uncaught errors are reported, but not handed to the page", async (t) => {
  const app = appWith(t, {
    preload: `setTimeout(() => { throw new Error('in a timer'); }, 50);
      setTimeout(() => Promise.reject(new Error('in a promise')), 50);`,
    page: `onerror = onunhandledrejection = () => console.log('seen');`,
  });
  assert.match(await prints(app, [], { code: 1 }), /in a timer.*preload.js:1.*in a promise/s);
});

test('the bridge copies and freezes values, and proxies functions and promises', async (t) => {
  const app = appWith(t, {
    preload: `const data = { list: [1], symbol: Symbol(), when: new Date(0), bytes: Uint8Array.of(3) };
      data.self = data;
      contextBridge.exposeInMainWorld('api', {
        data,
        instance: new (class { own = 1; inherited() {} })(),
        later: () => Promise.reject(Object.assign(new TypeError('no'), { extra: 1 })),
        count: 0,
        next() { return ++this.count; },
        change(object) { object.value = 2; return object instanceof Object; },
        same: (value) => value,
        callBack: async (callback) => (await callback({ n: 1 })) + 1,
      });
      data.list.push(2);
      try { contextBridge.exposeInMainWorld('api', 1); } catch (error) { console.log(error.message); }
      console.log(contextBridge.executeInMainWorld({ func: (n) => api.data.list[0] + n, args: [4] }));`,
    page: `const { data } = api;
      console.log(data.list, 'symbol' in data, data.self === data, Object.isFrozen(data.list));
      console.log(data.when instanceof Date, data.bytes instanceof Uint8Array, api.instance);
      api.count = 10;
      const object = { value: 1 };
      console.log(api.next(), api.next(), api.count, api.change(object), object.value);
      console.log(api.same(document.body) === document.body, api.same(alert) === alert, api.same(object) === object);
      api.later().catch((error) => console.log(error instanceof Error, error.message, error.extra))
        .then(() => api.callBack(async ({ n }) => n + 1)).then(console.log);`,
  });
  await prints(app, [
    'Cannot bind an API on top of an existing property on the window object: api',
    '5',
    '[ 1 ] false true true',
    'true true { own: 1 }',
    '1 2 0 true 1',
    'true true false',
    'true no undefined',
    '3',
  ]);
});

test('an isolated preload script shares the document, and knows its own window', async (t) => {
  const app = appWith(t, {
    preload: `window.addEventListener('DOMContentLoaded', () => {
        document.getElementById('kind').innerText = process.type + ' ' + process.contextIsolated;
      });
      const loaded = new Promise((resolve) => { window.onload = resolve; });
      addEventListener('message', async ({ source, data }) => {
        if (data !== 'hello') return;
        console.log(source === window, self === window, typeof process.versions.electron);
        await loaded;
        window.postMessage('port', '*', [new MessageChannel().port1]);
      });`,
    body: '<p id="kind"></p>',
    page: `onmessage = ({ source, ports }) => ports.length && console.log(source === window, kind.innerText);
      postMessage('hello');`,
  });
  await prints(app, ['true true string', 'true renderer true']);
});

test('without contextIsolation they share globals, and nodeIntegration adds Node', async (t) => {
  const app = appWith(t, {
    main: `await open({ contextIsolation: false }).loaded;
      open({ contextIsolation: false, nodeIntegration: true });`,
    preload: `window.fromPreload = process.type;
      try { contextBridge.exposeInMainWorld('api', 1); } catch (error) { console.log(error.message); }`,
    page: `${NODE_GLOBALS}
      globalThis.require?.('fs').readFile(__dirname + '/data.json', () => {
        console.log(require('./data.json'), require('electron').app);
        try { new (require('worker_threads').Worker)(__filename); } catch (error) { console.log(error.code); }
      });`,
    'data.json': '[1]',
  });
  const refusal = 'contextBridge API can only be used when contextIsolation is enabled';
  await prints(app, [
    ...[refusal, 'undefined undefined undefined undefined undefined string'],
    ...[refusal, 'function object function object undefined string'],
    ...['[ 1 ] undefined', 'ERR_MISSING_PLATFORM_FOR_WORKER'],
  ]);
});

test('the sandbox limits require, and without it modules run in the isolated world', async (t) => {
  const app = appWith(t, {
    main: `const sandboxed = open();
      const failed = require('events').once(sandboxed.webContents, 'preload-error');
      await sandboxed.loaded;
      console.log((await failed)[2].message.split(' (')[0]);
      await open({ sandbox: false }).loaded;
      await open({ sandbox: false, preload: __dirname + '/preload.mjs' }).loaded;
      app.quit();`,
    preload: `require('node:events'); require('./helper.js'); console.log(fromPreload);`,
    'helper.js': `window.fromPreload = require('path').basename(__filename) + Buffer.from('!');`,
    'preload.mjs': `import { contextBridge } from 'electron/renderer';
      import { readFile } from 'node:fs/promises';
      globalThis.fromPreload = await readFile(import.meta.dirname + '/word.txt', 'utf8');
      contextBridge.exposeInMainWorld('word', fromPreload);`,
    'word.txt': 'awaited',
    page: `console.log(typeof fromPreload, typeof process, window.word);`,
  });
  const stderr = await prints(app, [
    ...['undefined undefined undefined', 'module not found: ./helper.js'],
    ...['helper.js!', 'undefined undefined undefined'],
    'undefined undefined awaited',
  ]);
  assert.match(stderr, /set webPreferences.sandbox to false/);
});
