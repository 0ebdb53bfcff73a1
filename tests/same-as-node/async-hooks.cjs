const {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncResource,
} = require('node:async_hooks');
const fs = require('node:fs');
const { promiseHooks } = require('node:v8');
const vm = require('node:vm');

const schedulers = {
  timer: (callback) => setTimeout(callback),
  immediate: setImmediate,
  tick: process.nextTick,
  microtask: queueMicrotask,
  promise: (callback) => Promise.resolve().then(callback),
  file: (callback) => fs.stat('.', callback),
};
const through = (schedule, read) => new Promise((resolve) => schedule(() => resolve(read())));

async function storesFollowEachScheduler() {
  const storage = new AsyncLocalStorage({ defaultValue: 'none' });
  const stores = Object.entries(schedulers).map(([name, schedule]) =>
    storage.run(name, through, schedule, () => storage.getStore()),
  );
  console.log(await Promise.all(stores), storage.getStore());
  const resource = storage.run('kept', () => new AsyncResource('Job'));
  console.log(resource.runInAsyncScope(() => storage.getStore()));
}

async function hooksSeeEachScheduler() {
  for (const [name, schedule] of Object.entries(schedulers)) {
    const hook = createHook({
      init(_id, type, _trigger, resource) {
        resource.madeAs = type;
      },
    }).enable();
    console.log(name, await through(schedule, () => executionAsyncResource().madeAs));
    hook.disable();
  }
}

async function aTimersWholeLife() {
  const events = [];
  const { promise, resolve } = Promise.withResolvers();
  let timerId;
  const note = (name) => (id) => id === timerId && events.push(name);
  const hook = createHook({
    init(id, type) {
      if (type === 'Timeout') timerId ??= id;
    },
    before: note('before'),
    after: note('after'),
    destroy: (id) => note('destroy')(id) && resolve(),
  }).enable();
  const interval = setInterval(() => events.push('run') > 4 && clearInterval(interval));
  const hold = setInterval(() => {}, 5);
  await promise;
  clearInterval(hold);
  hook.disable();
  console.log(events.join(' '));
}

function promiseHooksReachOtherContexts() {
  const context = vm.createContext();
  let made = 0;
  const stop = promiseHooks.onInit(() => made++);
  for (const each of [context, vm.createContext()]) vm.runInContext('Promise.resolve()', each);
  stop();
  vm.runInContext('Promise.resolve()', context);
  console.log(made);
}

async function aHookMayCloneBeforeAMessage() {
  const hook = createHook({
    before: () => [{ other: 1 }, new Map()].map((value) => structuredClone(value)),
  }).enable();
  const { port1, port2 } = new MessageChannel();
  for (const message of [{ small: true }, new Set(['large'])]) port1.postMessage(message);
  port1.close();
  await new Promise((resolve) => port2.on('message', console.log).on('close', resolve));
  hook.disable();
}

storesFollowEachScheduler()
  .then(aHookMayCloneBeforeAMessage)
  .then(hooksSeeEachScheduler)
  .then(aTimersWholeLife)
  .then(promiseHooksReachOtherContexts);
