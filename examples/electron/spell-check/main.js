// A window asks the main process which of the typed words are misspelt. Electron keeps only one
// request pending, so an answer that comes after the next keystroke settles the wrong one.
//
//   bucle explore --host electron --input typing.input . every     finds the race
//   bucle explore --host electron --input typing.input . latest    finds nothing
const path = require('node:path');
const { app, BrowserWindow, ipcMain } = require('electron');

const DICTIONARY = new Set(['a', 'an', 'and', 'ant']);
const strategy = process.argv[2] ?? 'every';

ipcMain.handle('misspelt', (_event, words) => words.filter((word) => !DICTIONARY.has(word)));

app.whenReady().then(() => {
  const preload = path.join(__dirname, `answer-${strategy}.js`);
  new BrowserWindow({ webPreferences: { preload, spellcheck: false } }).loadFile('index.html');
});
