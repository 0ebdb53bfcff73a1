// A hidden window does slow work on a loop of its own, and talks to the visible one over a port.
//
//   bucle --host electron .
//   bucle trace --host electron --html trace.html .
const path = require('node:path');
const { app, BrowserWindow, MessageChannelMain } = require('electron');

app.whenReady().then(async () => {
  const worker = new BrowserWindow({
    show: false,
    // Without the last of these, its timers would fire once a second.
    webPreferences: { nodeIntegration: true, contextIsolation: false, backgroundThrottling: false },
  });
  const editor = new BrowserWindow({
    webPreferences: { preload: path.join(__dirname, 'preload.js') },
  });
  editor.on('closed', () => app.quit());
  await Promise.all([worker.loadFile('worker.html'), editor.loadFile('index.html')]);

  const { port1, port2 } = new MessageChannelMain();
  worker.webContents.postMessage('client', null, [port1]);
  editor.webContents.postMessage('worker', null, [port2]);
});
