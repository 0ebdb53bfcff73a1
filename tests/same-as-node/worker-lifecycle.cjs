const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const threads = require('node:worker_threads');

/** Runs `program` in a worker, and resolves to all that the worker reported. */
function story(program, options, prepare) {
  const worker = new threads.Worker(`(${program})(require('node:worker_threads'))`, {
    eval: true,
    ...options,
  });
  const events = [];
  for (const name of ['message', 'error']) {
    worker.on(name, (value) => events.push(value));
  }
  prepare?.(worker);
  return new Promise((resolve) => worker.on('exit', (code) => resolve([...events, code])));
}

const stopAtFirstMessage = (worker) => worker.once('message', () => worker.terminate());

async function errorsKeepTheirFields() {
  const [error, code] = await story(() => {
    class Late extends RangeError {
      get name() {
        return 'Late';
      }
    }
    throw Object.assign(new Late('too late', { cause: new Error('slow') }), { code: 'E_LATE' });
  });
  console.log(error instanceof RangeError, error.name, error.code, error.cause.message, code);
  console.log(await story(() => Promise.reject({ stack: 'plain' })));
}

async function environments() {
  process.env.GIVEN = 'parent';
  const report = ({ parentPort }) => {
    parentPort.postMessage(process.env.GIVEN ?? 'absent');
    process.env.GIVEN = 'worker';
  };
  for (const env of [undefined, { OTHER: 1 }, threads.SHARE_ENV]) {
    console.log(await story(report, { env }), process.env.GIVEN);
  }
}

async function flags() {
  const report = ({ parentPort }) =>
    parentPort.postMessage(`${process.execArgv} ${process.noDeprecation}`);
  for (const execArgv of [[], ['--no-deprecation']]) console.log(await story(report, { execArgv }));
  try {
    story(report, { execArgv: ['--no-such-flag'] });
  } catch (error) {
    console.log(error.code);
  }
}

async function limits() {
  const codes = (events) => events.map((event) => event.code ?? event.name ?? event);
  const hoard = () => {
    for (const kept = []; ; ) kept.push({ text: `item ${kept.length}` });
  };
  console.log(codes(await story(hoard, { resourceLimits: { maxOldGenerationSizeMb: 16 } })));
  const recurse = function again() {
    return again() + 1;
  };
  console.log(codes(await story(recurse, { resourceLimits: { stackSizeMb: 1 } })));
}

async function streams() {
  let output;
  const shout = async () => {
    for await (const chunk of process.stdin) process.stdout.write(`${chunk}`.toUpperCase());
    console.log('!');
  };
  await story(shout, { stdin: true, stdout: true }, (worker) => {
    output = text(worker.stdout);
    for (let line = 0; line < 300; line++) worker.stdin.write('a'.repeat(1000));
    worker.stdin.end();
  });
  console.log((await output) === `${'A'.repeat(300_000)}!\n`);
}

async function terminationFreesEverything() {
  const { port1, port2 } = new threads.MessageChannel();
  const closed = once(
    port1.on('message', () => {}),
    'close',
  );
  const busy = ({ parentPort, Worker }) => {
    const files = require('node:fs');
    const read = () => files.readFile(process.execPath, read);
    read();
    new Worker('for (;;);', { eval: true });
    const server = require('node:net').createServer();
    server.listen(0, '127.0.0.1', () => parentPort.postMessage(files.openSync(process.execPath)));
  };
  const options = { workerData: port2, transferList: [port2] };
  const [fd, code] = await story(busy, options, stopAtFirstMessage);
  await closed;
  fs.fstat(fd, (error) => console.log(error?.code, code));
  await once(process, 'beforeExit');
}

async function wakesAsyncWaiters() {
  const cell = new Int32Array(new SharedArrayBuffer(4));
  const woken = Atomics.waitAsync(cell, 0, 0).value;
  await story(({ workerData }) => Atomics.notify(workerData, 0), { workerData: cell });
  const hold = setInterval(() => {}, 1000);
  console.log(await woken);
  clearInterval(hold);
}

async function measuresABusyWorker() {
  const worker = new threads.Worker('for (;;);', { eval: true });
  await once(worker, 'online');
  console.log((await worker.getHeapStatistics()).used_heap_size > 0, await worker.terminate());
}

errorsKeepTheirFields()
  .then(environments)
  .then(flags)
  .then(limits)
  .then(streams)
  .then(wakesAsyncWaiters)
  .then(measuresABusyWorker)
  .then(terminationFreesEverything);
