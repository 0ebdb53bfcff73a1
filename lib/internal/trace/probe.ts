// Tells the recorder what only JavaScript sees: ticks, immediates, microtasks and a fatal error.
import { nativeScripts } from '../engine/scripts.ts';
import { setWatcher, type Watcher, watching } from '../loop/watchers.ts';
import { fatalErrors, type ThrowSite } from '../process/uncaught.ts';
import { Stamp } from '../stamp.ts';
import { NONE, recorder } from './native.ts';
import { keepSources } from './originals.ts';
import { watchPromises } from './promises.ts';
import './stack.ts';

const { begin, cancel, expect, noteCallback, queue } = recorder;
const { isArray } = Array;
const { getOwnPropertyDescriptor } = Reflect;
const EngineProxy = Proxy;

/**
 * A proxy's handler. The engine looks for the trap at each call, finds none, and calls the target
 * itself, so the step begins without a frame that would show in the program's stack traces.
 */
class StepMarker {
  readonly #cause: number;
  readonly #isTick: boolean;

  constructor(cause: number, isTick: boolean) {
    this.#cause = cause;
    this.#isTick = isTick;
  }

  get apply(): undefined {
    begin(this.#cause, this.#isTick);
    return undefined;
  }
}
// Otherwise a `get` or a `has` that the program adds to all objects would be a trap.
Object.setPrototypeOf(StepMarker.prototype, null);

class QueuedImmediate extends Stamp {
  readonly #cause: number;

  constructor(immediate: object, cause: number) {
    super(immediate);
    this.#cause = cause;
  }

  static finish(resource: object): void {
    if (#cause in resource) cancel(resource.#cause);
  }
}

const watcher: Watcher = {
  wrap(callback, type, resource) {
    if (type === 'Timeout' || type === 'Microtask') {
      // The loop or the promise hook is about to announce it.
      expect(
        callback,
        type === 'Timeout' ? (resource as { _idleTimeout: number })._idleTimeout : NONE,
      );
      return callback;
    }
    const isTick = type === 'TickObject';
    const cause = queue(callback, isTick);
    if (!isTick) new QueuedImmediate(resource, cause);
    return new EngineProxy(callback, new StepMarker(cause, isTick) as ProxyHandler<Callback>);
  },
  finished: QueuedImmediate.finish,
};

function noteListener(listener: unknown): void {
  // A program may have put anything in an emitter's table.
  if (typeof listener !== 'function') return;
  // `once` wraps its listener.
  const wrapped = getOwnPropertyDescriptor(listener, 'listener')?.value;
  noteCallback(typeof wrapped === 'function' ? wrapped : (listener as Callback));
}

function noteListeners(listeners: Callback | Callback[]): void {
  if (!isArray(listeners)) noteListener(listeners);
  else for (let at = 0; at < listeners.length; at++) noteListener(listeners[at]);
}

function placeOfError(error: unknown, given?: ThrowSite): number {
  const site = given ?? (Error.isError(error) ? nativeScripts.siteOfError(error) : undefined);
  if (site?.file && !site.file.startsWith('node:')) {
    return recorder.place(site.file, site.line, site.start + 1);
  }
  const frame = /^ +at (?:.*\()?(?:async )?((?:\/|file:|https?:).*):(\d+):(\d+)\)?$/m.exec(
    Object(error).stack,
  );
  return frame ? recorder.place(frame[1], Number(frame[2]), Number(frame[3])) : NONE;
}

function noteError(error: unknown, site?: ThrowSite): void {
  try {
    const { message } = Object(error);
    const text = typeof message === 'string' ? message : String(error);
    recorder.noteError(text.split('\n', 1)[0], placeOfError(error, site));
  } catch {
    recorder.noteError('a value that cannot be shown', NONE);
  }
}

export function install(isMainThread: boolean, recordsCalls: boolean): void {
  keepSources();
  if (recordsCalls) load<typeof import('./calls.ts')>('./calls.ts').recordCalls();
  setWatcher(watcher, true);
  watching.calling = noteListeners;
  watching.rearming = expect;
  watchPromises();
  if (!isMainThread) return;
  const { report } = fatalErrors;
  fatalErrors.report = (error, site) => {
    noteError(error, site);
    report(error, site);
  };
}
