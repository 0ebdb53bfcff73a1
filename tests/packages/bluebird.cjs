// Its own scheduler among the host's queues, with cancellation and unhandled rejections.
const Bluebird = require('bluebird');

Bluebird.config({ cancellation: true });
process.on('unhandledRejection', (error) => console.log('unhandled', error.message));

setImmediate(() => console.log('immediate'));
Bluebird.resolve().then(() => console.log('bluebird'));
Promise.resolve().then(() => console.log('native'));
process.nextTick(() => console.log('tick'));

Bluebird.coroutine(function* () {
  yield new Promise(setImmediate);
  console.log(yield Bluebird.map([3, 1, 2], (n) => Bluebird.delay(n, n * 2), { concurrency: 2 }));
  console.log(yield new Bluebird(() => {}).timeout(2).catch((error) => error.name));
  const cancelled = Bluebird.delay(60_000).finally(() => console.log(cancelled.isCancelled()));
  cancelled.cancel();
  Bluebird.reject(new Error('nobody listens'));
})();
