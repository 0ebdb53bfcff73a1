// A worker that is ended with sockets, queued writes and a child closes them all, and only them.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');

async function work() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(workerData, '127.0.0.1');
  await once(client, 'connect');
  client.end(Buffer.alloc(30_000_000));
  spawn('cat');
  net.connect(server.address().port, '127.0.0.1');
  parentPort.postMessage(server.address().port);
}

async function main() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const worker = new Worker(__filename, { workerData: server.address().port });
  const [[socket], [port]] = await Promise.all([
    once(server, 'connection'),
    once(worker, 'message'),
  ]);
  await worker.terminate();
  const received = Buffer.concat(await socket.toArray()).length;
  console.log('cut short:', received < 30_000_000);
  console.log((await once(net.connect(port, '127.0.0.1'), 'error'))[0].code);
  console.log(await once(spawn('sh', ['-c', 'exit 5']), 'close'));
  server.close();
}

if (isMainThread) main();
else work();
