const { contextBridge, ipcRenderer } = require('electron');

const connected = new Promise((resolve) => {
  ipcRenderer.once('worker', (event) => resolve(event.ports[0]));
});

contextBridge.exposeInMainWorld('primes', {
  async countBelow(limit, onProgress) {
    const port = await connected;
    port.postMessage(limit);
    return new Promise((resolve) => {
      port.onmessage = ({ data }) => (data.done ? resolve(data.count) : onProgress(data.share));
    });
  },
});
