// Requests with an AbortSignal.timeout, all of which expire.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(50_000);
const alive = setInterval(() => {}, 1000);
let expired = 0;
for (let i = 0; i < COUNT; i++) {
  AbortSignal.timeout(1 + (i % 20)).addEventListener('abort', () => {
    if (++expired < COUNT) return;
    clearInterval(alive);
    console.log(expired);
  });
}
