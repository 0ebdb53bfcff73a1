// Web streams: back-pressure, locks, errors and cancellation in each direction, and byte reads.
const { Readable, Writable } = require('node:stream');
const { text } = require('node:stream/consumers');

const pause = () => new Promise(setImmediate);
const fault = (error) => error?.code ?? error?.message ?? error;
const outcome = (promise) =>
  promise.then(
    (value) => ['ok', value],
    (error) => ['failed', fault(error)],
  );

function counter(log, last, strategy) {
  let next = 0;
  const pull = (controller) => (next < last ? controller.enqueue(next++) : controller.close());
  return new ReadableStream(
    { pull, cancel: (why) => void log.push(`cancel ${fault(why)}`) },
    strategy,
  );
}

function recorder(log, failAt) {
  return new WritableStream({
    async write(chunk) {
      await pause();
      if (chunk === failAt) throw new Error('bad chunk');
      log.push(chunk);
    },
    close: () => void log.push('close'),
    abort: (why) => void log.push(`abort ${fault(why)}`),
  });
}

const scenarios = {
  pipes: (log) => counter(log, 3).pipeTo(recorder(log)),
  sinkFails: (log) => counter(log, 9).pipeTo(recorder(log, 2)),
  staysOpen: (log) => counter(log, 2).pipeTo(recorder(log), { preventClose: true }),
  abortedPipe: (log) => counter(log, 9).pipeTo(recorder(log), { signal: AbortSignal.abort('no') }),
  sourceFails: (log) => new ReadableStream({ pull: (c) => c.error('broke') }).pipeTo(recorder(log)),
  transforms(log) {
    const twice = new TransformStream({
      transform: (n, c) => c.enqueue(n * 2),
      flush: (c) => c.enqueue('end'),
    });
    return counter(log, 3).pipeThrough(twice).pipeTo(recorder(log));
  },
  async transformFails(log) {
    const failing = new TransformStream({ transform: () => Promise.reject('refused') });
    await counter(log, 9).pipeThrough(failing).pipeTo(recorder([])).finally(pause);
  },
  async pullsUpToTheMark(log) {
    const pull = (controller) => controller.enqueue(log.push(controller.desiredSize));
    new ReadableStream({ pull }, { highWaterMark: 7, size: () => 2 });
    await pause();
  },
  async leavesEarly(log) {
    const stream = counter(log, 9);
    for await (const n of stream) if (n === 2) break;
    return stream.locked;
  },
  overlappingCalls(log) {
    const iterator = counter(log, 9, { highWaterMark: 0 }).values();
    return Promise.all([iterator.next(), iterator.next(), iterator.return('r'), iterator.next()]);
  },
  async releases(log) {
    const stream = new ReadableStream();
    const reader = stream.getReader();
    const read = reader.read();
    log.push(await outcome(stream.cancel()));
    reader.releaseLock();
    return Promise.all([outcome(read), outcome(reader.closed)]);
  },
  tees: (log) =>
    Promise.all(
      counter(log, 3)
        .tee()
        .map((branch) => Array.fromAsync(branch)),
    ),
  cancelsBothBranches: (log) =>
    Promise.all(
      counter(log, 9)
        .tee()
        .map((branch, i) => branch.cancel(i)),
    ),
  async abortsWrites(log) {
    const writer = recorder(log).getWriter();
    await pause();
    const calls = [
      writer.write(1),
      writer.write(2),
      writer.close(),
      writer.abort('stop'),
      writer.closed,
    ];
    return Promise.all(calls.map(outcome));
  },
  async readsIntoViews(log) {
    let next = 1;
    const pull = (controller) => {
      if (next > 7) controller.close();
      else controller.byobRequest.view[0] = next;
      controller.byobRequest.respond(next++ > 7 ? 0 : 1);
    };
    const reader = new ReadableStream({ type: 'bytes', pull }).getReader({ mode: 'byob' });
    log.push(await reader.read(new Uint16Array(4), { min: 2 }));
    log.push(await reader.read(new Uint8Array(9), { min: 9 }));
  },
  async splitsBytes(log) {
    const reader = new Blob(['abc', 'de']).slice(1).stream().getReader({ mode: 'byob' });
    for (let i = 0; i < 3; i++) log.push(await reader.read(new Uint8Array(2), { min: 2 }));
  },
  async adapts() {
    const encoded = ReadableStream.from(['é\ud83d', '\ude00']).pipeThrough(new TextEncoderStream());
    const decoded = Readable.toWeb(Readable.fromWeb(encoded)).pipeThrough(new TextDecoderStream());
    return text(decoded);
  },
  toNodeSink(log) {
    const sink = new Writable({ objectMode: true, write: (n, _, done) => done(void log.push(n)) });
    return counter(log, 3).pipeTo(Writable.toWeb(sink));
  },
};

(async () => {
  for (const [name, run] of Object.entries(scenarios)) {
    const log = [];
    console.log(name, JSON.stringify([await outcome(run(log)), log]));
  }
})();
