// Messages between the main process and its windows. The expectations come from Electron's docs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { appWith, HOST, prints } from './support/electron.mjs';
import { run } from './support/run.mjs';

test('pattern 1: a click sends one way, and the sender leads to its window', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('rename', (event, name) => {
        const window = BrowserWindow.fromWebContents(event.sender);
        window.setTitle(name);
        console.log(window === second, window.getTitle(), event.senderFrame.url.startsWith('file:'));
      });
      open({}, {}, 'empty.html');
      const second = open();`,
    preload: `contextBridge.exposeInMainWorld('shell', { rename: (to) => ipcRenderer.send('rename', to) });`,
    body: '<input id="to"><button>Rename</button>',
    page: `document.querySelector('button').onclick = () => shell.rename(to.value);`,
    'empty.html': '',
    'user.input': '0 type #to Notes\n50 click button\n',
  });
  await prints(app, ['true Notes true'], { options: ['--input', 'user.input'] });
});

test('pattern 2: invoke resolves, and rejects with the text of the error', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.handle('add', async (_, a, b) => a + b);
      ipcMain.handle('fail', () => { throw new RangeError('too far'); });
      ipcMain.handle('function', () => () => {});
      ipcMain.handleOnce('once', () => 'first');
      ipcMain.handle('removed', () => 1);
      ipcMain.removeHandler('removed');
      try { ipcMain.handle('add', () => {}); } catch (error) { console.log(error.message); }
      open();`,
    preload: `contextBridge.exposeInMainWorld('call', (...args) => ipcRenderer.invoke(...args));`,
    page: `(async () => {
        for (const channel of ['add', 'fail', 'function', 'once', 'once', 'removed']) {
          console.log(await call(channel, 1, 2).catch((error) => error.message));
        }
        console.log(await call('add', () => {}).catch((error) => error.message));
      })();`,
  });
  const stderr = await prints(app, [
    "Attempted to register a second handler for 'add'",
    '3',
    "Error invoking remote method 'fail': RangeError: too far",
    "Error invoking remote method 'function': Error: Failed to serialize arguments",
    'first',
    "Error invoking remote method 'once': Error: No handler registered for 'once'",
    "Error invoking remote method 'removed': Error: No handler registered for 'removed'",
    'An object could not be cloned.',
  ]);
  assert.match(stderr, /Error occurred in handler for 'fail': RangeError: too far/);
});

test('pattern 3: the main process drives a counter, and hears its value', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('value', (_, value) => console.log(value));
      const { webContents } = open();
      webContents.on('did-finish-load', () => [5, -2].forEach((by) => webContents.send('step', by)));`,
    preload: `contextBridge.exposeInMainWorld('counter', {
        onStep: (listener) => ipcRenderer.on('step', (_, by) => listener(by)),
        report: (value) => ipcRenderer.send('value', value),
      });`,
    body: '<b id="shown"> 10 </b>',
    page: `counter.onStep((by) => {
        shown.innerText = Number(shown.innerText) + by;
        counter.report(shown.textContent);
      });`,
  });
  await prints(app, ['15', '13']);
});

test('pattern 4: two windows talk through the main process, and then over a port', async (t) => {
  const app = appWith(t, {
    main: `const windows = ['a', 'b'].map((name) => open({ additionalArguments: [name] }));
      await Promise.all(windows.map((window) => window.loaded));
      ipcMain.on('relay', (_, text) => {
        windows[1].webContents.send('relayed', text);
        const { port1, port2 } = new (require('electron').MessageChannelMain)();
        windows[0].webContents.postMessage('port', 0, [port1]);
        windows[1].webContents.postMessage('port', null, [port2]);
      });
      windows[0].webContents.send('begin');`,
    preload: `const name = process.argv.at(-1);
      ipcRenderer.on('begin', () => ipcRenderer.send('relay', 'from ' + name));
      ipcRenderer.on('relayed', (_, text) => console.log(name, text));
      ipcRenderer.on('port', ({ ports: [port] }, first) => {
        port.onmessage = ({ data }) =>
          data < 5 ? setTimeout(() => port.postMessage(data + 1), 10) : console.log(name, data);
        if (first !== null) port.postMessage(first);
      });`,
  });
  await prints(app, ['b from a', 'a 5']);
});

test('a page streams replies from the main process over its own port', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('stream', ({ ports: [port] }, count) => {
        port.on('message', ({ data }) => console.log('main', data)).start();
        port.on('close', () => console.log('closed'));
        for (let index = 0; index < count; index++) port.postMessage(index);
      });
      open();`,
    preload: `const { port1, port2 } = new MessageChannel();
      ipcRenderer.postMessage('stream', 2, [port2]);
      port1.onmessage = ({ data }) => {
        port1.postMessage(data * 10);
        if (data === 1) port1.close();
      };`,
  });
  await prints(app, ['main 0', 'main 10', 'closed']);
});

test('messages are structured clones, and each is a task with its own microtasks', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('echo', (event, value) => {
        console.log(value.self === value, value.map.get(1) instanceof Date, value.own);
        event.reply('back', value.bytes);
        event.sender.send('back', Buffer.from([7]));
      });
      open();`,
    preload: `ipcRenderer.on('back', (event, bytes) => {
        queueMicrotask(() => console.log('microtask'));
        document.dispatchEvent(new Event('nested'));
        console.log(event.sender === ipcRenderer, bytes instanceof Uint8Array, ...bytes);
      });
      document.addEventListener('nested', () => {});
      const value = new (class { own = 1; map = new Map([[1, new Date()]]); self = this; })();
      value.bytes = Uint8Array.of(1, 2);
      ipcRenderer.send('echo', value);
      value.own = 2;
      ipcRenderer.send('error', 'nobody listens');`,
  });
  await prints(app, ['true true 1', 'true true 1 2', 'microtask', 'true true 7', 'microtask']);
});

test('in real time, send, invoke and sendSync keep one order, and the run ends', async (t) => {
  const cwd = appWith(t, {
    main: `const next = new Map();
      const check = ({ sender }, number) => {
        if (number !== (next.get(sender) ?? 0)) throw new Error('out of order: ' + number);
        next.set(sender, number + 1);
        return number;
      };
      ipcMain.on('send', check).on('sendSync', (...args) => (args[0].returnValue = check(...args)));
      ipcMain.handle('invoke', check);
      process.on('beforeExit', () => console.log(...next.values()));
      open(); open();`,
    preload: `for (let number = 0; number < 900; number++) {
        const how = ['send', 'invoke', 'sendSync'][number % 3];
        const answer = ipcRenderer[how](how, number);
        if (how === 'sendSync' && answer !== number) throw new Error('wrong answer');
      }`,
  });
  const { stdout, stderr, code } = await run([...HOST, 'main.js'], { cwd });
  assert.deepEqual([stdout, stderr, code], ['900 900\n', '', 0]);
});

test('sendSync blocks its own window alone, and what arrives meanwhile waits', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('slow', (event) => {
        event.reply('early');
        setTimeout(() => (event.returnValue = 'answer'), 60_000);
      });
      open({ preload: undefined });
      open({}, {}, 'empty.html');`,
    page: `setTimeout(() => console.log('the other window'), 30_000);`,
    preload: `ipcRenderer.on('early', () => console.log('early'));
      queueMicrotask(() => console.log('microtask'));
      const before = Date.now();
      console.log(ipcRenderer.sendSync('slow'), Math.round((Date.now() - before) / 1000));`,
    'empty.html': '',
  });
  await prints(app, ['the other window', 'answer 60', 'microtask', 'early']);
});

test('a sendSync that nobody can answer throws, and does not hang', async (t) => {
  const app = appWith(t, {
    main: `ipcMain.on('silent', () => {}); open();`,
    preload: `for (const channel of ['unheard', 'silent']) {
        try { ipcRenderer.sendSync(channel); } catch (error) { console.log(error.message); }
      }`,
  });
  await prints(app, [
    "sendSync('unheard') would wait for ever: the main process has no listener",
    "sendSync('silent') would wait for ever: event.returnValue was never set",
  ]);
});

test("a window's own ipc goes before ipcMain", async (t) => {
  const app = appWith(t, {
    main: `const { webContents } = open();
      ipcMain.on('hello', () => console.log('ipcMain'));
      webContents.ipc.on('hello', () => console.log('contents'));
      webContents.mainFrame.ipc.once('hello', () => console.log('frame'));
      webContents.on('ipc-message', (_, channel) => console.log(channel));
      ipcMain.handle('who', () => 'everyone');
      webContents.ipc.handle('who', () => 'this window');`,
    preload: `ipcRenderer.send('hello'); ipcRenderer.invoke('who').then(console.log);`,
  });
  await prints(app, ['hello', 'frame', 'contents', 'ipcMain', 'this window']);
});
