// `events.once` and `events.on`: events as a promise and as an async iterator.
import { abortedBy, invalidArgType, throwIfAborted } from '../errors.ts';
import { Queue } from '../queue.ts';
import type { AnyStream } from '../streams/types.ts';
import { type Signal, validateAbortSignal, validateInteger, validateObject } from '../validate.ts';
import type { EventName } from './emitter.ts';
import { onAbort } from './listeners.ts';

type Source = AnyStream;

const isEmitter = (source: Source) => typeof source.on === 'function';

/** Returns what removes the listener again. */
function listen(source: Source, name: EventName, listener: Callback, once = false): () => void {
  if (isEmitter(source)) {
    if (once) source.once(name, listener);
    else source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  if (typeof source.addEventListener !== 'function') {
    throw invalidArgType('emitter', 'EventEmitter', source);
  }
  source.addEventListener(name as string, listener, { once });
  return () => source.removeEventListener(name as string, listener);
}

function signalOf(options: { signal?: Signal }): Signal | undefined {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  throwIfAborted(signal);
  return signal;
}

export async function once(source: Source, name: EventName, options = {}): Promise<unknown[]> {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const fail = (error: unknown) => {
      stopWaiting();
      stopErrors?.();
      stopAbort?.();
      reject(error);
    };
    const succeed = (...args: unknown[]) => {
      stopErrors?.();
      stopAbort?.();
      resolve(args);
    };
    const stopWaiting = listen(source, name, succeed, true);
    const watchesErrors = name !== 'error' && isEmitter(source);
    const stopErrors = watchesErrors ? listen(source, 'error', fail, true) : undefined;
    const stopAbort = signal && onAbort(signal, () => fail(abortedBy(signal)));
  });
}

interface IterationOptions {
  signal?: Signal;
  close?: EventName[];
  highWaterMark?: number;
  highWatermark?: number;
  lowWaterMark?: number;
  lowWatermark?: number;
}

export const AsyncIteratorPrototype: object = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);

export function on(source: Source, name: EventName, options: IterationOptions = {}) {
  return iterateEvents(source, name, options, (...args) => args);
}

/** Yields what `toItem` makes of each event's arguments. */
export function iterateEvents<Item>(
  source: Source,
  name: EventName,
  options: IterationOptions,
  toItem: (...args: unknown[]) => Item,
): AsyncIterableIterator<Item> {
  const signal = signalOf(options);
  const most = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const least = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(most, 'options.highWaterMark', 1);
  validateInteger(least, 'options.lowWaterMark', 1);

  const items = new Queue<Item>();
  const readers = new Queue<PromiseWithResolvers<IteratorResult<Item>>>();
  let failure: { error: unknown } | undefined;
  let paused = false;
  let closed = false;

  function receive(...args: unknown[]): void {
    const value = toItem(...args);
    if (readers.length > 0) {
      readers.shift()!.resolve({ value, done: false });
      return;
    }
    items.push(value);
    if (!paused && items.length > most) {
      paused = true;
      source.pause();
    }
  }

  function close(): Promise<IteratorResult<Item>> {
    closed = true;
    for (const stop of stops.splice(0)) stop();
    while (readers.length > 0) readers.shift()!.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  function fail(error: unknown): void {
    if (readers.length > 0) readers.shift()!.reject(error);
    else failure = { error };
    close();
  }

  const stops = [listen(source, name, receive)];
  if (name !== 'error' && isEmitter(source)) stops.push(listen(source, 'error', fail));
  for (const each of options.close ?? []) stops.push(listen(source, each, close));
  if (signal) stops.push(onAbort(signal, () => fail(abortedBy(signal))));

  return {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (items.length > 0) {
        const value = items.shift()!;
        if (paused && items.length < least) {
          paused = false;
          if (!closed) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (closed) return close();
      const reader = Promise.withResolvers<IteratorResult<Item>>();
      readers.push(reader);
      return reader.promise;
    },
    return: close,
    throw(error: unknown) {
      if (!(error instanceof Error)) {
        throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      }
      fail(error);
    },
  } as unknown as AsyncIterableIterator<Item>;
}
