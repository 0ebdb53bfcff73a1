// A file promise that settles after a handled throw joins the microtasks that the throw left.
const { access } = require('node:fs/promises');

process.on('uncaughtException', () => {});

setTimeout(() => {
  access(__filename).then(() => console.log('accessed'));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  process.nextTick(() => {
    (async () => {
      for (let turn = 0; turn < 5; turn++) console.log('turn', await turn);
    })();
    throw new Error('thrown');
  });
}, 20);
