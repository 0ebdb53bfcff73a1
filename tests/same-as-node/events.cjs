// Listeners that change while they are called, signals that combine, and diagnostics channels.
const { tracingChannel } = require('node:diagnostics_channel');
const { EventEmitter, on, once } = require('node:events');

async function main() {
  const emitter = new EventEmitter({ captureRejections: true });
  const second = () => console.log('second');
  emitter.once('x', () => emitter.off('x', second).prependListener('x', () => console.log('new')));
  emitter.on('x', second).on('x', async () => Promise.reject(new Error('captured')));
  emitter.emit('x');
  console.log(emitter.listenerCount('x'), (await once(emitter, 'error'))[0].message);

  const events = on(emitter, 'y', { close: ['done'] });
  for (const name of ['y', 'y', 'done', 'y']) emitter.emit(name, name);
  console.log(await Array.fromAsync(events), emitter.eventNames());

  const target = new EventTarget();
  target.addEventListener('z', (event) => event.preventDefault(), { passive: true });
  target.addEventListener('z', { handleEvent: (event) => event.stopImmediatePropagation() });
  target.addEventListener('z', () => console.log('stopped'));
  console.log(target.dispatchEvent(new CustomEvent('z', { cancelable: true })));

  const [early, late] = [new AbortController(), new AbortController()];
  const unheard = AbortSignal.any([late.signal, early.signal]);
  const heard = AbortSignal.any([unheard]);
  heard.onabort = (event) => console.log('heard', heard.reason, event.isTrusted);
  early.signal.onabort = () => late.abort('late');
  early.abort('early');
  const { reason } = AbortSignal.abort();
  console.log(unheard.reason, reason.stack.split('\n')[0], reason.code, reason instanceof Error);

  const tracer = tracingChannel('job');
  const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  for (const stage of stages) tracer[stage].subscribe((trace) => console.log(stage, trace));
  await tracer.tracePromise(async () => 1, {});
  tracer.traceCallback((done) => done('failed'), -1, {}, null, console.log);
}
main();
