// After a handled throw, the ticks and microtasks that it left wait for the next callback.
process.on('uncaughtException', (error) => console.log('handler', error.message));

function leaveWorkAndThrow(name) {
  queueMicrotask(() => console.log('microtask left by', name));
  setImmediate(() => console.log('immediate after', name));
  throw new Error(name);
}

process.nextTick(() => {
  setTimeout(() => console.log('timer'), 1);
  for (const end = Date.now() + 5; Date.now() < end; );
  leaveWorkAndThrow('tick');
});

process.once('beforeExit', () => {
  process.once('beforeExit', () => leaveWorkAndThrow('beforeExit'));
  setImmediate(() => leaveWorkAndThrow('immediate'));
  clearImmediate(setImmediate(() => console.log('cleared')));
});
