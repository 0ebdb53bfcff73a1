// The first poll does not wait, so an unreferenced immediate from the script runs at once.
const distant = setTimeout(() => console.log('the poll waited'), 20_000);
const began = Date.now();
setImmediate(() => {
  console.log('ran without waiting:', Date.now() - began < 10_000);
  clearTimeout(distant);
}).unref();
