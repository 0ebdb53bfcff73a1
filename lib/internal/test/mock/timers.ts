// `mock.timers`: puts a mock clock behind the timer functions and `Date`.
import { loadPublic } from '../../../boot.ts';
import { abortedBy, invalidArgType, invalidArgValue, invalidState } from '../../errors.ts';
import { AbortController, AbortSignal, timeoutReason } from '../../events/abort.ts';
import { promisifyCustom } from '../../util/promisify.ts';
import {
  type Signal,
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateUint32,
} from '../../validate.ts';
import { MockClock, MockTimer } from './clock.ts';

type Members = Record<string, Callback>;
type Replacement = [owner: object, members: Members];
type WaitOptions = { signal?: Signal } | undefined;

const timers = loadPublic('timers') as Members;
const promises = loadPublic('timers/promises') as Members;

function waitFor(
  start: (run: () => void) => MockTimer,
  value: unknown,
  options: WaitOptions,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    validateAbortSignal(signal, 'options.signal');
    const timer = start(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    const abort = () => {
      timer.close();
      reject(abortedBy(signal!));
    };
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
}

async function* repeat(clock: MockClock, delay: unknown, value: unknown, options: WaitOptions) {
  for (let dueAt = clock.now + Number(delay); ; dueAt += Number(delay)) {
    // Intervals that passed while the reader was busy are all delivered.
    if (dueAt > clock.now || options?.signal?.aborted) {
      await waitFor((run) => clock.add(run, dueAt - clock.now), undefined, options);
    }
    yield value;
  }
}

/** The `set` and `clear` functions of one kind of timer, and the former's promise form. */
function timerFunctions(
  clock: MockClock,
  kind: string,
  set: Callback,
  promised: Callback,
): Replacement[] {
  const realClear = timers[`clear${kind}`];
  const clear = (handle: unknown) =>
    void (clock.cancel(handle) || handle instanceof MockTimer || realClear(handle));
  Reflect.set(set, promisifyCustom, promised);
  const members = { [`set${kind}`]: set, [`clear${kind}`]: clear };
  return [
    [globalThis, members],
    [timers, members],
    [promises, { [`set${kind}`]: promised }],
  ];
}

function mockDate(clock: MockClock): Callback {
  const now = () => clock.now;
  return new Proxy(Date, {
    apply: (Real) => new Real(now()).toString(),
    construct: (Real, args, maker) =>
      Reflect.construct(Real, args.length > 0 ? args : [now()], maker),
    get: (Real, name) => (name === 'now' ? now : name === 'isMock' || Reflect.get(Real, name)),
  });
}

const APIS: Record<string, (clock: MockClock) => Replacement[]> = {
  setTimeout: (clock) =>
    timerFunctions(
      clock,
      'Timeout',
      (callback, delay, ...args) => clock.add(() => callback(...args), delay),
      (delay, value, options) => waitFor((run) => clock.add(run, delay), value, options),
    ),
  setInterval: (clock) =>
    timerFunctions(
      clock,
      'Interval',
      (callback, delay, ...args) => clock.add(() => callback(...args), delay, true),
      (delay, value, options) => repeat(clock, delay || 1, value, options),
    ),
  setImmediate: (clock) =>
    timerFunctions(
      clock,
      'Immediate',
      (callback, ...args) => clock.addImmediate(() => callback(...args)),
      (value, options) => waitFor((run) => clock.addImmediate(run), value, options),
    ),
  Date: (clock) => [[globalThis, { Date: mockDate(clock) }]],
  'scheduler.wait': (clock) => [
    [
      promises.scheduler,
      { wait: (delay, options) => waitFor((run) => clock.add(run, delay), undefined, options) },
    ],
  ],
  'AbortSignal.timeout'(clock) {
    function timeout(delay: unknown) {
      validateUint32(delay, 'delay');
      const controller = new AbortController();
      clock.add(() => controller.abort(timeoutReason()), delay);
      return controller.signal;
    }
    return [[AbortSignal, { timeout }]];
  },
};

function validateTime(time: unknown, name: string): asserts time is number {
  validateNumber(time, name);
  if (!(time >= 0)) throw invalidArgValue(name, time, 'must be a positive integer');
}

export class MockTimers {
  #clock: MockClock | undefined;
  #undo: (() => void)[] = [];

  get #enabled(): MockClock {
    if (!this.#clock)
      throw invalidState('You should enable MockTimers first by calling the .enable function');
    return this.#clock;
  }

  enable({
    apis = Object.keys(APIS),
    now = 0,
  }: {
    apis?: string[];
    now?: number | Date;
  } = {}): void {
    if (this.#clock) throw invalidState('MockTimers is already enabled!');
    validateArray(apis, 'options.apis');
    for (const api of apis) {
      if (!Object.hasOwn(APIS, api))
        throw invalidArgValue('options.apis', api, `option ${api} is not supported`);
    }
    if (typeof now !== 'number' && !(now instanceof Date))
      throw invalidArgType('now', ['number', 'Date'], now);
    validateTime(Number(now), 'now');
    const clock = new MockClock(Number(now));
    this.#clock = clock;
    for (const [owner, members] of apis.flatMap((api) => APIS[api](clock))) {
      for (const [name, value] of Object.entries(members)) {
        const own = Object.getOwnPropertyDescriptor(owner, name);
        this.#undo.unshift(() =>
          own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name),
        );
        Object.defineProperty(owner, name, { value, writable: true, configurable: true });
      }
    }
  }

  tick(ms = 1): void {
    const clock = this.#enabled;
    validateTime(ms, 'time');
    clock.advance(ms);
  }

  runAll(): void {
    this.tick(this.#enabled.horizon - this.#enabled.now);
  }

  setTime(time = 0): void {
    validateTime(time, 'time');
    this.#enabled.now = time;
  }

  reset(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#clock?.clear();
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }
}
