// The mixed queue's work, inside a worker.
const { Worker } = require('node:worker_threads');

new Worker(`${__dirname}/queue-mixed.cjs`, { execArgv: [] });
