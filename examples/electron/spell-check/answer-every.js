// Answers each request, however late. This works as long as the main process is quicker than the
// user's fingers.
const { ipcRenderer, webFrame } = require('electron');

webFrame.setSpellCheckProvider('en-US', {
  async spellCheck(words, callback) {
    const misspelt = await ipcRenderer.invoke('misspelt', words);
    callback(misspelt);
    if (misspelt.length > 0) console.log('underlined:', ...misspelt);
  },
});
