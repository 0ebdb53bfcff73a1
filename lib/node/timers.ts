import { defineLazy } from '../internal/lazy.ts';
import { clearImmediate, setImmediate } from '../internal/loop/immediates.ts';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../internal/loop/timers.ts';

const timers = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
};
defineLazy(timers, {
  promises: () => load<typeof import('./timers/promises.ts')>('./timers/promises.ts').default,
});

export default timers;
