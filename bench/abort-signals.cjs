// Requests that each follow a server-wide signal and their own, one in ten of which is cancelled.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(100_000);
const shutdown = new AbortController();
let cancelled = 0;
const count = () => cancelled++;
for (let i = 0; i < COUNT; i++) {
  const request = new AbortController();
  const signal = AbortSignal.any([shutdown.signal, request.signal]);
  signal.addEventListener('abort', count);
  if (i % 10 === 0) request.abort();
  signal.removeEventListener('abort', count);
}
console.log(cancelled);
