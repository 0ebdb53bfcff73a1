// The server that tools/soak.mjs loads: an express app that hashes in workers, which it replaces
// as it goes. It sends its parent its port, and then its state whenever it is asked.
const { hash } = require('node:crypto');
const { readdirSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const JOBS_FOR_EACH_WORKER = 500;

function startWorker() {
  const worker = new Worker(__filename);
  const answers = [];
  let jobs = 0;
  let answered = 0;
  worker.on('message', (digest) => {
    answers.shift()(digest);
    if (++answered === JOBS_FOR_EACH_WORKER) worker.terminate();
  });
  return {
    isSpent: () => jobs === JOBS_FOR_EACH_WORKER,
    digestOf(text) {
      jobs++;
      worker.postMessage(text);
      return new Promise((resolve) => answers.push(resolve));
    },
  };
}

function serve() {
  const express = createRequire(`${__dirname}/../../tests/packages/`)('express');
  const workers = [startWorker(), startWorker()];
  let turn = 0;
  const app = express().use(express.json());
  app.post('/digest', async (request, response) => {
    turn = (turn + 1) % workers.length;
    if (workers[turn].isSpent()) workers[turn] = startWorker();
    response.json({ digest: await workers[turn].digestOf(request.body.text) });
  });
  app.get('/file', (_, response) => response.sendFile(process.execPath, { dotfiles: 'allow' }));
  // Cut bodies are expected, and express would print each.
  app.use((_error, _request, response, _next) => response.status(400).end());
  const server = app.listen(0, '127.0.0.1', () => process.send(server.address().port));
  process.on('disconnect', () => process.exit());
  process.on('message', () => {
    globalThis.gc();
    // Pages of mapped files come and go with the system's cache, so they are left out.
    const privateKB = /RssAnon:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
    const descriptors = readdirSync('/proc/self/fd').length;
    process.send({
      privateMB: privateKB / 1024,
      heapMB: process.memoryUsage().heapUsed / 2 ** 20,
      descriptors,
    });
  });
}

if (isMainThread) serve();
else parentPort.on('message', (text) => parentPort.postMessage(hash('sha256', text)));
