// The ticks of a phase's last callback run after Node has left the phase, which it does not enter again.
process.on('uncaughtException', (error) => console.log('handler', error.message));

function throwInATick(name, next) {
  process.nextTick(() => {
    queueMicrotask(() => console.log('microtask left after', name));
    throw new Error(name);
  });
  setImmediate(() => {
    console.log('immediate after', name);
    next?.();
  });
}

const inAnImmediate = () => setTimeout(() => setImmediate(throwInATick, 'the immediate'), 5);
setTimeout(throwInATick, 20, 'the timer', inAnImmediate);
