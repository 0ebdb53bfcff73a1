// What only JavaScript can tell src/doctor: where one tick or microtask ends and the next begins,
// when a loader or a synchronous built-in is at work, and what an interval's callback returned.
import { awaitHooks, isPending } from '../engine/pending-awaits.ts';
import { sourceTools } from '../engine/sources.ts';
import { type ResourceType, setWatcher } from '../loop/watchers.ts';
import { addPromiseHooks } from '../promise-hooks.ts';
import {
  watchBlocking,
  watchElectronWindow,
  watchLongBuiltins,
  watchNodeBuiltins,
} from './builtins.ts';
import { native } from './native.ts';

// src/doctor/patient.h has the same layout. The first number is the tracker's of awaits.
const JOBS_BEGUN = 1;
const QUEUER_WANTED = 2;
const NO_CAUSE = 0;
const counts = new Int32Array(new ArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));

function jobQueued(): void {
  if (counts[QUEUER_WANTED] !== 0) native.noteQueuer();
}

function watchTick(callback: Callback): Callback {
  jobQueued();
  const cause = native.announceTick();
  return function (...args) {
    counts[JOBS_BEGUN]++;
    if (cause === NO_CAUSE) return Reflect.apply(callback, this, args);
    native.enterTick(cause);
    try {
      return Reflect.apply(callback, this, args);
    } finally {
      native.enterTick(NO_CAUSE);
    }
  };
}

function watchImmediate(callback: Callback): Callback {
  const cause = native.announceImmediate();
  return function (...args) {
    native.beginImmediate(cause);
    return Reflect.apply(callback, this, args);
  };
}

function watchInterval(callback: Callback, period: number): Callback {
  let lastCall: unknown;
  let withoutCpuBefore = 0;
  return function (...args) {
    const lastIsPending = isPending(lastCall);
    const result = Reflect.apply(callback, this, args);
    // A call that returns at once, because it saw that the last is unfinished, is the cure.
    if (!isPending(result)) return result;
    const withoutCpu = native.timeWithoutCpu();
    if (lastIsPending) native.noteOverlap(period | 0, withoutCpu - withoutCpuBefore);
    lastCall = result;
    withoutCpuBefore = withoutCpu;
    return result;
  };
}

function wrap(callback: Callback, type: ResourceType, resource: object): Callback {
  if (type === 'TickObject') return watchTick(callback);
  if (type === 'Immediate') return watchImmediate(callback);
  const { _repeat: period } = resource as { _repeat?: number };
  return period ? watchInterval(callback, period) : callback;
}

function watchPageIntervals(): void {
  const page = globalThis as unknown as { setInterval: Callback };
  page.setInterval = new Proxy(page.setInterval, {
    apply(original, receiver, args) {
      const period = typeof args[1] === 'number' ? args[1] : 0;
      if (typeof args[0] === 'function') args[0] = watchInterval(args[0], period);
      return Reflect.apply(original, receiver, args);
    },
  });
}

export function install(isPage: boolean, isMainThread: boolean): Int32Array {
  sourceTools.onLoading = native.setLoading;
  const { init, forget } = awaitHooks(counts);
  addPromiseHooks({
    init(promise, parent) {
      if (parent !== undefined) jobQueued();
      init(promise, parent);
    },
    before(promise) {
      counts[JOBS_BEGUN]++;
      forget(promise);
    },
    settled: forget,
  });
  setWatcher({ wrap }, true);
  watchLongBuiltins();
  if (isPage) {
    watchPageIntervals();
    watchElectronWindow();
    const { prototype } = Reflect.get(globalThis, 'XMLHttpRequest');
    watchBlocking(prototype, 'XMLHttpRequest', 'send', 'fetch or an asynchronous request');
  } else {
    watchNodeBuiltins();
  }
  // In a worker, `Atomics.wait` is a usual way to be idle.
  if (isMainThread) watchBlocking(Atomics, 'Atomics', 'wait', 'Atomics.waitAsync');
  return counts;
}
