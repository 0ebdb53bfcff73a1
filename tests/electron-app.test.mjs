// The life of an app and its windows. The expectations come from Electron's docs.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { appWith, HOST, prints, runApp } from './support/electron.mjs';
import { folderWith, run } from './support/run.mjs';

const LOG_EVENTS = `const log = (target, names) =>
  names.split(' ').forEach((name) => target.on(name, () => console.log(name)));`;

test('a folder runs its main, here an ES module with the usual boilerplate', async (t) => {
  const cwd = folderWith(t, {
    'app/package.json':
      '{ "name": "notes", "version": "1.2.3", "type": "module", "main": "src/main.js" }',
    'app/src/main.js': `import { app, BrowserWindow } from 'electron/main';
      ${LOG_EVENTS}
      console.log(app.isReady(), app.name, app.getVersion(), process.type);
      try { new BrowserWindow(); } catch (error) { console.log(error.message); }
      log(app, 'ready activate before-quit will-quit quit');
      app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
      app.whenReady().then(() => {
        const window = new BrowserWindow({ width: 640, height: 480, show: false });
        window.loadFile('pages/index.html', { query: { a: 'b c' }, hash: 'top' });
        log(window.webContents, 'dom-ready did-finish-load');
        log(window, 'show close closed');
        window.once('ready-to-show', () => {
          console.log(window.getTitle(), BrowserWindow.getAllWindows().length);
          window.show();
          window.close();
        });
        window.on('closed', () => {
          console.log(window.isDestroyed(), BrowserWindow.getAllWindows().length);
          try { window.webContents.send('late'); } catch (error) { console.log(error.message); }
        });
      });`,
    'app/pages/index.html': '<title>Notes</title><script src="../dist/page.js"></script>',
    'app/dist/page.js': `console.log(innerWidth, innerHeight, location.search, location.hash);
      onunload = () => console.log('unload');`,
  });
  const { stdout, stderr, code } = await run([...HOST, 'app'], { cwd });
  assert.deepEqual([stderr, code], ['', 0]);
  assert.deepEqual(stdout.trim().split('\n'), [
    ...['false notes 1.2.3 browser', 'Cannot create BrowserWindow before app is ready', 'ready'],
    ...[
      '640 480 ?a=b+c #top',
      'dom-ready',
      'did-finish-load',
      'Notes 1',
      'show',
      'close',
      'unload',
    ],
    ...['closed', 'true 0', 'Object has been destroyed', 'before-quit', 'will-quit', 'quit'],
  ]);
});

test('quitting closes the windows first, and each step can refuse', async (t) => {
  const app = appWith(t, {
    main: `${LOG_EVENTS}
      const window = open();
      await window.loaded;
      log(app, 'before-quit will-quit window-all-closed quit');
      log(window, 'close closed');
      log(window.webContents, 'will-prevent-unload');
      const refuse = (event) => event.preventDefault();
      app.once('before-quit', refuse).once('will-quit', refuse);
      window.once('close', refuse);
      setInterval(() => { console.log('-'); app.quit(); }, 100);`,
    page: `addEventListener('beforeunload', (event) => (event.returnValue = false), { once: true });`,
  });
  await prints(
    app,
    [
      ...['-', 'before-quit'],
      ...['-', 'before-quit', 'close'],
      ...['-', 'before-quit', 'close', 'will-prevent-unload'],
      ...['-', 'before-quit', 'close', 'closed', 'will-quit'],
      ...['-', 'before-quit', 'will-quit', 'quit'],
    ],
    { options: ['--for', '2s'] },
  );
});

test('the last window to close quits the app, and exit asks nobody', async (t) => {
  const main = `${LOG_EVENTS} log(app, 'before-quit quit'); setInterval(() => {}, 1000);`;
  await prints(appWith(t, { main: `${main} open();`, page: 'close()' }), ['before-quit', 'quit']);
  const exits = appWith(t, { main: `${main} await open().loaded; app.exit(7);` });
  await prints(exits, ['quit'], { code: 7 });
});

test('a hidden window is throttled, unless backgroundThrottling is off', async (t) => {
  const app = appWith(t, {
    main: `for (const [backgroundThrottling, show] of [[true, true], [false, true], [true, false], [false, false]]) {
        const window = open({ backgroundThrottling }, { show });
        await window.loaded;
        if (show) window.hide();
        await new Promise((resolve) => setTimeout(resolve, 100));
        console.log(await window.webContents.executeJavaScript('measure()'));
      }`,
    page: `async function measure() {
        let ticks = 0, framed = false;
        const interval = setInterval(() => ticks++, 100);
        const frame = requestAnimationFrame(() => (framed = true));
        await scheduler.postTask(() => {}, { delay: 3050 });
        clearInterval(interval);
        cancelAnimationFrame(frame);
        return [document.visibilityState, ticks, framed].join(' ');
      }`,
  });
  await prints(app, ['hidden 3 false', 'visible 30 true', 'visible 3 false', 'visible 30 true']);
});

test('a window that throws, crashes or spins leaves the others running', async (t) => {
  const app = appWith(t, {
    main: `const [throws, crashes, spins, works] = ['throws', 'crashes', 'spins', 'works'].map(
        (name) => open({ additionalArguments: [name] }));
      const gone = require('events').once(crashes.webContents, 'render-process-gone');
      console.log((await gone)[1].reason, crashes.webContents.isCrashed());
      console.log(await works.webContents.executeJavaScript('1 + 1'));
      console.log(await throws.webContents.executeJavaScript('Promise.resolve(3)'));
      spins.destroy();
      app.quit();`,
    preload: `const name = process.argv.at(-1);
      if (name === 'throws') throw new Error('bad preload');
      if (name === 'crashes') process.crash();
      while (name === 'spins');`,
  });
  const { stdout, stderr, code } = await run([...HOST, 'main.js'], { cwd: app });
  assert.deepEqual([stdout, code], ['crashed true\n2\n3\n', 0]);
  assert.match(stderr, /bad preload/);
});

test('a window that is stuck still closes', async (t) => {
  const app = appWith(t, {
    main: `const window = open(); ipcMain.on('stuck', () => window.close());
      window.on('closed', () => console.log('closed'));`,
    preload: `ipcRenderer.sendSync('stuck');`,
  });
  await prints(app, ['closed']);
});

test('loadURL takes file, data and http URLs, and says why a load failed', async (t) => {
  const server = http.createServer((_, response) => response.end('<title>served</title>'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const app = appWith(t, {
    main: `const window = new BrowserWindow();
      window.webContents.on('did-fail-load', (_, errno, name) => console.log(errno, name));
      const file = (name) => require('url').pathToFileURL(name).href;
      for (const url of [file('a b.html'), 'data:text/html,<title>data</title>', file('none.html'),
        'http://127.0.0.1:${server.address().port}/', 'no URL']) {
        console.log(await window.loadURL(url).then(() => window.title, (error) => error.code));
      }
      window.loadFile('index.html').catch((error) => console.log(error.code));
      await window.loadFile('index.html');
      window.reload();`,
    'a b.html': '<title>file</title>',
    page: `console.log('page'); onpagehide = () => console.log('pagehide');`,
  });
  const stderr = await prints(app, [
    ...['file', 'data', '-6 ERR_FILE_NOT_FOUND', 'ERR_FILE_NOT_FOUND', 'served'],
    ...['-300 ERR_INVALID_URL', 'ERR_INVALID_URL', 'ERR_ABORTED', 'page', 'pagehide', 'page'],
  ]);
  assert.match(stderr, /window 1 cannot load file:.*none.html: no such file/);
});

test('a load that is awaited and fails, or is cut short, ends no other process', async (t) => {
  const cutShort = appWith(t, {
    main: `ipcMain.on('done', () => app.quit()); await open().loaded;`,
    preload: `ipcRenderer.send('done');`,
  });
  assert.match(await prints(cutShort, []), /unhandled ERR_ABORTED/);
  const missing = appWith(t, {
    main: `open(); await open({}, {}, 'none.html').loaded;`,
    page: `setTimeout(() => console.log('running'), 5000);`,
  });
  assert.match(await prints(missing, ['running'], { code: 1 }), /unhandled ERR_FILE_NOT_FOUND/);
});

test("the run waits for a window's workers and broadcasts", async (t) => {
  const app = appWith(t, {
    main: `await open({}, {}, 'listener.html').loaded; open();`,
    page: `new Worker('worker.js');`,
    'worker.js': `setTimeout(() => new BroadcastChannel('news').postMessage('late'), 3000);`,
    'listener.html': `<script>new BroadcastChannel('news').onmessage = ({ data }) =>
      setTimeout(() => console.log(data), 3000);</script>`,
  });
  await prints(app, ['late']);
});

test('each action goes to the window that has its element', async (t) => {
  const app = appWith(t, {
    main: `open({}, {}, 'other.html').on('hide', () => console.log('other is hidden')); open();`,
    body: `<button id="one" onclick="console.log('one')"></button>`,
    'other.html': `<button id="two" onclick="console.log('two')"></button>`,
    'user.input': '0 click #one\n10 click #two\n20 hide\n30 click #one\n40 click #three\n',
  });
  const options = ['--input', 'user.input'];
  const stderr = await prints(app, ['one', 'two', 'other is hidden', 'one'], { options, code: 1 });
  assert.equal(stderr, 'bucle: user.input:5: nothing matches #three\n');
  await prints(app, ['two'], { options: ['--click', '#two'] });
});

test('typing asks the spell-check provider from a task of its own', async (t) => {
  const app = appWith(t, {
    preload: `webFrame.setSpellCheckProvider('en', {
        spellCheck(words, callback) { console.log(words); callback([]); },
      });`,
    body: '<textarea>it’s 2 el niño el </textarea><input type="password">',
    page: `document.querySelector('textarea').setSelectionRange(99, 99);
      oninput = () => queueMicrotask(() => console.log('input'));`,
    'user.input': '0 type textarea x\n100 type input y\n',
  });
  const lines = ['input', "[ 'it’s', 'el', 'niño', 'x' ]", 'input'];
  await prints(app, lines, { options: ['--input', 'user.input'] });
});

test('an answer between a keystroke and its request is stale too', async (t) => {
  const app = appWith(t, {
    preload: `let answer;
      webFrame.setSpellCheckProvider('en', { spellCheck: (_, callback) => (answer = callback) });
      addEventListener('input', () => answer?.([]));`,
    body: '<input>',
    'user.input': '0 type input a\n100 type input b\n',
  });
  const stderr = await prints(app, [], { options: ['--input', 'user.input'], code: 1 });
  assert.match(stderr, /stale spell-check answer came after a keystroke.*preload.js:3/s);
});

test('a page has a Notification, and its console can go to the main process', async (t) => {
  const app = appWith(t, {
    main: `open().webContents.on('console-message', ({ level, message }) => console.log(level, message));`,
    page: `const note = new Notification('Hi', { body: 'there' });
      note.onshow = () => console.warn(Notification.permission, note.title, note.body);`,
  });
  await prints(app, ['warning granted Hi there']);
});

test('the rest of Electron says that it is unsupported', async (t) => {
  const app = appWith(t, {
    main: `const { dialog, Menu, nativeTheme, Tray } = require('electron');
      const window = open();
      window.webContents.openDevTools();
      for (const use of [() => dialog.showOpenDialog(), () => Menu.buildFromTemplate([]), () => new Tray(),
        () => nativeTheme.shouldUseDarkColors, () => app.relaunch(), () => window.capturePage(),
        () => window.webContents.session, () => open({ webviewTag: true })]) {
        try { use(); } catch (error) { console.log(error.message); }
      }`,
    preload: `try { webFrame.insertCSS(''); } catch (error) { console.log(error.message); }`,
  });
  const names = `dialog.showOpenDialog Menu.buildFromTemplate Tray nativeTheme.shouldUseDarkColors
    app.relaunch BrowserWindow.capturePage webContents.session webPreferences.webviewTag
    webFrame.insertCSS`.split(/\s+/);
  const stderr = await prints(
    app,
    names.map((name) => `bucle does not support Electron's ${name}`),
  );
  assert.match(stderr, /webContents.openDevTools, and ignores the call/);
});

test('--for stops an app whose window never rests, and other hosts have no electron', async (t) => {
  const cwd = appWith(t, { page: 'setInterval(() => {}, 100);' });
  assert.deepEqual(await runApp(cwd, ['--for', '5s']), {
    stdout: '',
    stderr: '',
    code: 124,
    signal: null,
  });
  assert.match((await run(['main.js'], { cwd })).stderr, /Cannot find module 'electron'/);
});
