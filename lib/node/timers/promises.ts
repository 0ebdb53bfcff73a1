import {
  abortedBy,
  illegalConstructor,
  invalidArgType,
  invalidThis,
  throwIfAborted,
} from '../../internal/errors.ts';
import * as immediates from '../../internal/loop/immediates.ts';
import * as timers from '../../internal/loop/timers.ts';
import {
  type Signal,
  validateAbortSignal,
  validateBoolean,
  validateObject,
} from '../../internal/validate.ts';

interface Options {
  signal?: Signal;
  ref?: boolean;
}

const NO_OPTIONS: Options = {};

function check(delay: unknown, options: Options): void {
  if (delay !== undefined && typeof delay !== 'number')
    throw invalidArgType('delay', 'number', delay);
  if (options === NO_OPTIONS) return;
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref');
  throwIfAborted(options.signal);
}

function onAbort(signal: Signal, listener: () => void): Disposable {
  type Listeners = typeof import('../../internal/events/listeners.ts');
  return load<Listeners>('../../internal/events/listeners.ts').addAbortListener(signal, listener);
}

type Start = (resolve: Callback, value: unknown, delay?: number) => Disposable & { unref(): void };

function wait(start: Start, delay: number | undefined, value: unknown, options: Options) {
  try {
    check(delay, options);
  } catch (error) {
    return Promise.reject(error);
  }
  const { promise, resolve, reject } = Promise.withResolvers();
  const handle = start(resolve, value, delay);
  const { signal, ref } = options;
  if (ref === false) handle.unref();
  if (signal === undefined) return promise;
  const listening = onAbort(signal, () => {
    handle[Symbol.dispose]();
    reject(abortedBy(signal));
  });
  return promise.finally(() => listening[Symbol.dispose]());
}

const startTimer: Start = (resolve, value, delay) =>
  value === undefined
    ? timers.setTimeout(resolve, delay)
    : timers.setTimeout(resolve, delay, value);
const startImmediate: Start = (resolve, value) =>
  value === undefined ? immediates.setImmediate(resolve) : immediates.setImmediate(resolve, value);

function setTimeout(delay?: number, value?: unknown, options = NO_OPTIONS): Promise<unknown> {
  return wait(startTimer, delay, value, options);
}

function setImmediate(value?: unknown, options = NO_OPTIONS): Promise<unknown> {
  return wait(startImmediate, undefined, value, options);
}

async function* setInterval(delay?: number, value?: unknown, options = NO_OPTIONS) {
  check(delay, options);
  const { signal, ref } = options;
  let beatsOwed = 0;
  let wake: ((outcome?: Promise<never>) => void) | undefined;
  const interval = timers.setInterval(() => {
    beatsOwed++;
    wake?.();
    wake = undefined;
  }, delay);
  if (ref === false) interval.unref();
  const listening =
    signal &&
    onAbort(signal, () => {
      interval.close();
      wake?.(Promise.reject(abortedBy(signal)));
      wake = undefined;
    });
  try {
    while (!signal?.aborted) {
      if (beatsOwed === 0) {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
      for (; beatsOwed > 0; beatsOwed--) yield value;
    }
    throw abortedBy(signal);
  } finally {
    interval.close();
    listening?.[Symbol.dispose]();
  }
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield(): Promise<unknown> {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setImmediate();
  }

  wait(delay: number, options?: Options): Promise<unknown> {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

const scheduler: Scheduler = Object.create(Scheduler.prototype);

export default { setTimeout, setImmediate, setInterval, scheduler };
