const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('settings', {
  invoke: () => ipcRenderer.invoke('settings'),
  sendSync: () => ipcRenderer.sendSync('settings'),
});
