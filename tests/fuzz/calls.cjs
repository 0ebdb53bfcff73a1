// Calls functions with what they do not expect: wrong types, detached buffers, and objects that
// detach a buffer or throw when they are read. Whatever they return is used in later calls.
const { randomFrom } = require('../support/random.cjs');

const MOST_KEPT = 40;
const LEFT_OUT = [
  // These end the run, or the handler that lets it go on, and are right to.
  /\.(_?kill|abort|exit|reallyExit)$/,
  /(process|page)\.(stop|emit|removeAllListeners|_fatalException)$/,
  // These wait, or take as long as their arguments say.
  /\.(generatePrime(Sync)?|wait|awaitNews|sleep|step|checkpointAndStep|stepAfterThrow)$/,
  // Each of these walks the whole heap.
  /\.(heirsOf|queryObjects|(get|write)HeapSnapshot)$/,
];

/** The buffers of the call that is being made. */
let inUse = [];

function tracked(buffer) {
  inUse.push(buffer);
  return buffer;
}

function viewOf(size) {
  const buffer = tracked(new ArrayBuffer(size));
  return globalThis.Buffer?.from(buffer) ?? new Uint8Array(buffer);
}

function detachAll() {
  for (const buffer of inUse.splice(0)) {
    try {
      if (buffer.resizable) buffer.resize(0);
      else buffer.transfer(0);
    } catch {
      // The call has detached it, or forbidden that.
    }
  }
}

function detached(View) {
  const view = new View(64);
  view.buffer.transfer(0);
  return view;
}

const afterDetaching = (value) => () => {
  detachAll();
  return value;
};
const withGetter = (object, key, get) =>
  Object.defineProperty(object, key, { get, enumerable: true });

function fail() {
  throw new Error('on purpose');
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

const NUMBERS = [0, 1, 2, -1, 16, 63, 255, 0.5, 70000, 2 ** 31, -(2 ** 31), 2 ** 53, NaN, Infinity];
const STRINGS = ['', 'a', 'a\0b', '\ud800é', 'sha256', 'hex', 'aes-128-ctr', 'x'.repeat(5000)];
const MAKERS = [
  ...[undefined, null, true, 1n, Symbol.iterator, ...NUMBERS, ...STRINGS].map(
    (value) => () => value,
  ),
  () => ({}),
  () => Object.create(null),
  () => [],
  () => ['a', 'b'],
  () => [1, 2],
  () => () => {},
  () => fail,
  () => detachAll,
  () => Promise.resolve(),
  () => revoked(),
  () => tracked(new ArrayBuffer(16)),
  () => viewOf(16),
  () => viewOf(70000),
  () => new Uint8Array(tracked(new ArrayBuffer(8192, { maxByteLength: 8192 }))),
  () => new Int32Array(new SharedArrayBuffer(16)),
  () => new Float64Array(tracked(new ArrayBuffer(8))),
  () => new DataView(tracked(new ArrayBuffer(3))),
  () => detached(Uint8Array),
  () => detached(Int32Array),
  () => detached(Float64Array),
  () => detached(Uint8Array).buffer,
  () => ({ valueOf: afterDetaching(16), toString: afterDetaching('a') }),
  () => withGetter([], 0, afterDetaching('a')),
  () => withGetter([viewOf(70000)], 1, afterDetaching(new Uint8Array(1))),
  () => withGetter([], 0, fail),
  () => new Proxy({}, { get: afterDetaching(undefined) }),
  () => new Proxy({}, { get: fail, ownKeys: fail }),
];

const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * Makes `count` calls to each of `members`, which are [name, function, receiver].
 * `log` hears of each call before it is made, and at
 * the end how many returned. `follow` lists the members of a result, which are then called too.
 */
async function fuzz(members, { seed, count, log, pause, follow = () => [] }) {
  const random = randomFrom(seed);
  const kept = [];
  const choose = () => random(MAKERS.length + 2 * Math.min(kept.length, 4));
  const make = (choice) => (choice < MAKERS.length ? MAKERS[choice]() : kept[random(kept.length)]);
  let returned = 0;

  function call([name, member, receiver], choices) {
    inUse = [];
    const args = choices.map(make);
    log(`${name}(${choices})\n`);
    const isClass = /\.[A-Z]\w*$/.test(name) && member.prototype;
    const result = isClass ? new member(...args) : member.apply(receiver, args);
    returned++;
    if (result instanceof Promise) return void result.catch(() => {});
    if (!isObject(result) || result.byteLength > 2 ** 20) return;
    kept[kept.length < MOST_KEPT ? kept.length : random(MOST_KEPT)] = result;
    return result;
  }

  // A binding names the argument that it refuses, so the search for accepted ones is quick.
  function attempt(member) {
    if (!member || LEFT_OUT.some((pattern) => pattern.test(member[0]))) return;
    const choices = Array.from({ length: random(5) }, choose);
    for (let tries = 0; tries < 80; tries++) {
      try {
        return call(member, choices);
      } catch (error) {
        const refused = /^Argument (\d+) /.exec(error?.message)?.[1];
        if (!refused) return;
        while (choices.length < refused) choices.push(choose());
        choices[refused - 1] = choose();
      } finally {
        // Work that a call left running loses its buffers half of the time.
        if (random(2)) detachAll();
      }
    }
  }

  function memberOf(result, maker) {
    try {
      const inner = follow(result, `${maker}()`);
      return inner[random(inner.length)];
    } catch {
      return undefined; // It is one of the proxies.
    }
  }

  for (let round = 0; round < count; round++) {
    for (const member of members) {
      const result = attempt(member);
      for (let calls = 0; result && calls < 6; calls++) attempt(memberOf(result, member[0]));
    }
    await pause();
  }
  log(`survived ${returned}\n`);
}

module.exports = { fuzz };
