// Node picks a list's next timer before it drains the queues, and enters a phase anew after a throw.
process.on('uncaughtException', (error) => console.log('handler', error.message));

const { log } = console;
const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
function throwLeavingATick() {
  process.nextTick(log, 'left over');
  setImmediate(log, 'immediate');
  throw new Error('thrown');
}

const scenes = {
  'a tick refreshes the next timer too late'() {
    setTimeout(() => process.nextTick(() => next.refresh() && setImmediate(log, 'immediate')), 10);
    const next = setTimeout(log, 10, 'next');
  },
  'a callback refreshes it in time'() {
    setTimeout(() => next.refresh() && setImmediate(log, 'immediate'), 10);
    const next = setTimeout(log, 10, 'next');
  },
  'a tick cancels the last timer and throws'() {
    const cancel = () => {
      clearTimeout(next);
      throwLeavingATick();
    };
    setTimeout(() => process.nextTick(cancel), 10);
    const next = setTimeout(log, 10, 'next');
  },
  'the queues drain before another list'() {
    setTimeout(throwLeavingATick, 10);
    setTimeout(log, 20, 'next');
  },
  'they do not if the thrower has cleared itself'() {
    const interval = setInterval(() => {
      clearInterval(interval);
      throwLeavingATick();
    }, 10);
    setTimeout(log, 20, 'next');
  },
  'or if it was a tick between the lists that threw'() {
    setTimeout(() => process.nextTick(throwLeavingATick), 10);
    setTimeout(log, 20, 'next');
  },
};

// Each scene has a loop to itself, in which all of its timers are due at once.
const names = Object.keys(scenes);
process.on('beforeExit', () => {
  const name = names.shift();
  if (name === undefined) return;
  setImmediate(() =>
    setImmediate(() => {
      log(`-- ${name}`);
      scenes[name]();
      block();
    }),
  );
});
