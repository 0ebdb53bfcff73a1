// Node's own objects, sent to a worker and used there.
import { createSecretKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { createHistogram } from 'node:perf_hooks';
import { transferableAbortController } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

if (isMainThread) {
  const written = [];
  const closed = Promise.withResolvers();
  const controller = transferableAbortController();
  const moved = {
    handle: await open(import.meta.filename),
    readable: ReadableStream.from(['a', 'b']),
    writable: new WritableStream({ write: (chunk) => written.push(chunk), close: closed.resolve }),
    signal: controller.signal,
  };
  const copied = {
    file: new File(['text'], 'note.txt', { type: 'text/plain' }),
    secret: createSecretKey('key'),
    pair: generateKeyPairSync('ed25519'),
    histogram: createHistogram(),
  };
  const worker = new Worker(import.meta.filename, {
    workerData: { ...moved, ...copied },
    transferList: Object.values(moved),
  });
  console.log(moved.handle.fd, moved.readable.locked, moved.writable.locked);
  const [answer] = await Promise.all([once(worker, 'message'), closed.promise]);
  console.log(...answer, written, copied.histogram.max);
  controller.abort('enough');
  console.log(...(await once(worker, 'message')));
  await worker.terminate();
} else {
  const { handle, readable, writable, signal, file, secret, pair, histogram } = workerData;
  parentPort.ref();
  signal.onabort = () => parentPort.postMessage(signal.reason);
  histogram.record(42);
  await readable.pipeTo(writable);
  const firstLine = (await handle.readFile('utf8')).split('\n')[0];
  await handle.close();
  const keys = [`${secret.export()}`, pair.privateKey.type, pair.publicKey.asymmetricKeyType];
  parentPort.postMessage([firstLine, file.name, file.type, await file.text(), ...keys]);
}
