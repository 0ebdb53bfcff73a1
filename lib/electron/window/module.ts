// `require('electron')` in a window.
import { defineMissing, missingModules } from '../unsupported.ts';
import { contextBridge } from './bridge.ts';
import { ipcRenderer } from './ipc.ts';
import { setSpellCheckProvider } from './spell-check.ts';

const webFrame = { setSpellCheckProvider };

defineMissing(webFrame, 'webFrame', {
  ignored: 'clearCache setVisualZoomLevelLimits setZoomFactor setZoomLevel',
  refused: `
    executeJavaScript executeJavaScriptInIsolatedWorld findFrameByName findFrameByRoutingId
    findFrameByToken getFrameForSelector getIsolatedWorlds getResourceUsage getWordSuggestions
    getZoomFactor getZoomLevel insertCSS insertText isWordMisspelled removeInsertedCSS
    setIsolatedWorldInfo`,
  properties: 'firstChild frameToken nextSibling opener parent routingId top',
});

export const windowModule = {
  ...missingModules('remote webUtils'),
  contextBridge,
  ipcRenderer,
  webFrame,
};
