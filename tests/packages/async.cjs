// Control flow over ticks and immediates.
const async = require('async');

const soon = (value, done) => setImmediate(done, null, value);

async.series(
  [
    (done) => async.mapLimit([1, 2, 3], 2, (n, next) => soon(n * 2, next), done),
    (done) => async.waterfall([(next) => soon(1, next), (n, next) => soon(n + 1, next)], done),
    (done) =>
      async.auto({ a: (next) => soon('a', next), b: ['a', async ({ a }) => `${a}b`] }, done),
    (done) => async.timeout(() => {}, 2)((error) => done(null, error.code)),
    (done) => {
      const seen = [];
      const queue = async.priorityQueue((task, next) => soon(seen.push(task), next), 1);
      for (const priority of [3, 1, 2]) queue.push(`task ${priority}`, priority);
      queue.drain(() => done(null, seen));
    },
  ],
  console.log,
);
