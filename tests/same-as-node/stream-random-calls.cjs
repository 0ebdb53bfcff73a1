// Seeded random calls on streams. Each event and callback is printed among marks for the ticks,
// so any difference in order or timing shows.
const {
  Duplex,
  finished,
  PassThrough,
  pipeline,
  Readable,
  Transform,
  Writable,
} = require('node:stream');

const EVENTS = ['end', 'finish', 'prefinish', 'close', 'drain', 'pause', 'resume', 'unpipe'];

function randomFrom(seed) {
  let state = seed * 2654435761 + 1;
  return (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 12) % bound;
  };
}

async function scenario(seed) {
  const random = randomFrom(seed);
  const pick = (...choices) => choices[random(choices.length)];
  const lines = [];
  const show = (value) => (value instanceof Error ? (value.code ?? value.message) : `${value}`);
  const log = (...values) => lines.push(values.map(show).join(':'));
  const answer = (action) => pick((now) => now(), process.nextTick, queueMicrotask)(action);
  const rarelyError = () => (random(14) === 0 ? new Error('failed') : undefined);
  const objectMode = random(3) === 0;
  let chunks = 0;
  const chunk = () => `${chunks++ % 10}`.repeat(1 + random(3));

  function create(name, Kind) {
    let left = random(6);
    const hook = (label) => (callback) => {
      log(name, label);
      answer(() => callback(rarelyError()));
    };
    const options = { objectMode, highWaterMark: pick(0, 1, 2, 5, 50), autoDestroy: random(6) > 0 };
    options.allowHalfOpen = random(3) > 0;
    if (random(6) === 0) options.construct = hook('construct');
    if (random(4) === 0) options.final = hook('final');
    if (random(4) === 0) options.destroy = (error, done) => hook('destroy')(() => done(error));
    if (random(6) === 0 && !objectMode) options.encoding = 'utf8';
    if (Kind === Transform) {
      options.transform = (data, _, done) => answer(() => done(rarelyError(), data));
      if (random(2)) options.flush = hook('flush');
    } else if (Kind !== PassThrough) {
      options.write = (data, _, done) => hook(`write ${data}`)(done);
      if (random(3) === 0) options.writev = (all, done) => hook(`writev ${all.length}`)(done);
      options.read = () => {
        log(name, 'read');
        answer(() => log(name, 'push', stream.push(left-- > 0 ? chunk() : null)));
      };
    }
    const stream = new Kind(options);
    for (const event of EVENTS) stream.on(event, () => log(name, event));
    return stream.on('error', (error) => log(name, 'error', error));
  }

  const a = create('a', pick(Readable, Duplex, Transform, PassThrough));
  const b = create('b', pick(Writable, Duplex, Transform));
  const sink = () => (a.write ? pick(a, b) : b);
  const source = () => (b.read ? pick(a, a, b) : a);
  const report = (label) => (error) => log(label, error);
  const onData = (data) => log('data', data);
  const calls = {
    write: () => sink().write(chunk()),
    writeAndWait: () => sink().write(chunk(), report('written')),
    end: () => void sink().end(),
    endAndWait: () => void sink().end(pick(undefined, 'z'), report('ended')),
    cork: () => sink().cork(),
    uncork: () => sink().uncork(),
    read: () => source().read(pick(undefined, 0, 1, 3)),
    unshift: () => source().unshift(chunk()),
    pause: () => void source().pause(),
    resume: () => void source().resume(),
    onData: () => void source().on('data', onData),
    offData: () => void source().off('data', onData),
    onReadable: () => void a[pick('on', 'once')]('readable', () => log('readable', a.read())),
    pipe: () => void a.pipe(b),
    unpipe: () => void a.unpipe(pick(b, undefined)),
    destroy: () => random(2) && void pick(a, b).destroy(pick(undefined, new Error('destroyed'))),
    finished: () => void finished(pick(a, b), report('finished')),
    pipeline: () => void pipeline(a, b, report('piped')),
    async iterate() {
      for await (const data of a) log('iterated', data);
    },
  };

  for (let round = 0; round < 3; round++) {
    for (let count = random(4); count > 0; count--) {
      const name = pick(...Object.keys(calls));
      try {
        const result = calls[name]();
        if (result instanceof Promise) result.then(report('iteration'), report('iteration'));
        log(name, result);
      } catch (error) {
        log(name, 'threw', error);
      }
    }
    const markTick = (left) => {
      log('|');
      if (left > 0) process.nextTick(markTick, left - 1);
    };
    process.nextTick(markTick, 3);
    await new Promise(setImmediate);
    log(a.readable, a.readableFlowing, a.readableLength, b.writable, b.writableLength);
  }
  console.log(seed, lines.join(' '));
}

(async () => {
  for (let seed = 1; seed <= Number(process.argv[2] ?? 1000); seed++) await scenario(seed);
})();
