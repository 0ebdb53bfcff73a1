// Answers only the newest request. A keystroke replaces the pending request at once, but this
// script hears of it in a later task. An idle callback runs only when no such task is waiting.
const { ipcRenderer, webFrame } = require('electron');

let requests = 0;

webFrame.setSpellCheckProvider('en-US', {
  async spellCheck(words, callback) {
    const number = ++requests;
    const misspelt = await ipcRenderer.invoke('misspelt', words);
    // No timeout: when one expires the callback is an ordinary task, and may go first.
    await new Promise((resolve) => requestIdleCallback(resolve));
    if (number !== requests) return;
    callback(misspelt);
    if (misspelt.length > 0) console.log('underlined:', ...misspelt);
  },
});
