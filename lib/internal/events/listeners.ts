// The functions of `node:events` that take either an emitter or an event target.
import { invalidArgType } from '../errors.ts';
import { queueMicrotask } from '../loop/microtasks.ts';
import { type Signal, validateAbortSignal, validateFunction, validateNumber } from '../validate.ts';
import { EventEmitter, type EventName, maxListenersOf } from './emitter.ts';
import { isEventTarget, targets, UNSTOPPABLE } from './event-target.ts';

const neither = (name: string, value: unknown) =>
  invalidArgType(name, ['EventEmitter', 'EventTarget'], value);

export function getEventListeners(source: EventEmitter, name: EventName): unknown[] {
  if (typeof source?.listeners === 'function') return source.listeners(name);
  if (isEventTarget(source)) return targets.listeners(source, name as string);
  throw neither('emitter', source);
}

export function listenerCount(source: EventEmitter, name: EventName): number {
  if (typeof source?.listenerCount === 'function') return source.listenerCount(name);
  return getEventListeners(source, name).length;
}

export function getMaxListeners(source: EventEmitter): number {
  if (isEventTarget(source)) return targets.limit(source);
  if (typeof source?.getMaxListeners === 'function') return maxListenersOf(source);
  throw neither('emitter', source);
}

export function setMaxListeners(
  limit = EventEmitter.defaultMaxListeners,
  ...sources: EventEmitter[]
): void {
  validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (isEventTarget(source)) targets.setLimit(source, limit);
    else if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else throw neither('eventTargets', source);
  }
}

const ONCE_WHATEVER_OTHERS_DO = { once: true, [UNSTOPPABLE]: true };

/** Listens even past `stopImmediatePropagation`. Returns what removes the listener again. */
export function onAbort(signal: Signal, listener: Callback): () => void {
  signal.addEventListener('abort', listener, ONCE_WHATEVER_OTHERS_DO);
  return () => signal.removeEventListener('abort', listener);
}

export function addAbortListener(signal: Signal, listener: Callback): Disposable {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (!signal.aborted) return { [Symbol.dispose]: onAbort(signal, listener) };
  queueMicrotask(() => listener());
  return { [Symbol.dispose]() {} };
}
