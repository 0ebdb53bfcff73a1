// Small Electron apps for the tests.
import assert from 'node:assert/strict';
import { folderWith, run, stderrOf } from './run.mjs';

export const HOST = ['--host', 'electron'];

// On one line, so that the lines of `main` keep their numbers.
const PRELUDE = [
  "const { app, BrowserWindow, ipcMain } = require('electron');",
  'const open = (preferences, options, page = "index.html") => {',
  "const preload = require('path').join(__dirname, 'preload.js');",
  'const window = new BrowserWindow({ ...options, webPreferences: { preload, ...preferences } });',
  'window.loaded = window.loadFile(page); return window; };',
  'app.whenReady().then(async () => {',
].join(' ');

/**
 * A folder with an app. `main` runs once the app is ready, and may call `open(preferences, options,
 * page)`, whose window has the promise `loaded`. `page` is the page's script.
 */
export function appWith(t, { main = 'open();', preload = '', page = '', body = '', ...files }) {
  return folderWith(t, {
    'main.js': `${PRELUDE} ${main}\n});`,
    'preload.js': `const { contextBridge, ipcRenderer, webFrame } = require('electron'); ${preload}`,
    'index.html': `<!doctype html><body>${body}<script src="page.js"></script>`,
    'page.js': page,
    ...files,
  });
}

/** In virtual time the threads take turns, so their lines come in one order. */
export const runApp = (cwd, options = []) =>
  run([...HOST, '--clock', 'virtual', ...options, 'main.js'], { cwd, timeout: 30_000 });

/** Requires these lines and exit code, and resolves to the standard error. */
export async function prints(cwd, lines, { code = 0, options } = {}) {
  const result = await runApp(cwd, options);
  assert.deepEqual(result.stdout.split('\n').slice(0, -1), lines, result.stderr + result.stdout);
  assert.equal(result.code, code, ...stderrOf(result));
  return result.stderr;
}
