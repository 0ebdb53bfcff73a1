// The same slow answer, fetched in two ways. `sendSync` freezes the window until it comes.
//
//   bucle --host electron .
//   bucle doctor --host electron .
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { app, BrowserWindow, ipcMain } = require('electron');

async function readSettings() {
  await sleep(300);
  return { theme: 'dark' };
}

ipcMain.handle('settings', readSettings);
ipcMain.on('settings', async (event) => {
  event.returnValue = await readSettings();
});

app.whenReady().then(() => {
  const preload = path.join(__dirname, 'preload.js');
  new BrowserWindow({ webPreferences: { preload } }).loadFile('index.html');
});
