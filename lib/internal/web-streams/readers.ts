// The readers and the iterator of a readable stream.
import { invalidArgType, invalidArgValue, outOfRange } from '../errors.ts';
import { AsyncIteratorPrototype } from '../events/awaiting.ts';
import type { Chunk } from '../streams/types.ts';
import { defineInterface } from '../web-interface.ts';
import { ByteSource } from './byte-source.ts';
import { validateView } from './controllers.ts';
import { toDictionary, wrongState } from './shared.ts';
import { type Lock, NOT_READY, type ReadRequest, type Source } from './source.ts';

type Result = { value: Chunk; done: boolean };

/** Set by readable.ts: the source of a `ReadableStream`, or undefined for anything else. */
export const sources = {} as { of(stream: unknown): Source | undefined };

export function sourceOf(stream: unknown, name: string): Source {
  const source = sources.of(stream);
  if (!source) throw invalidArgType(name, 'ReadableStream', stream);
  return source;
}

class PromisedRead implements ReadRequest {
  #reply = Promise.withResolvers<Result>();

  get promise(): Promise<Result> {
    return this.#reply.promise;
  }

  onChunk(value: Chunk): void {
    this.#reply.resolve({ done: false, value });
  }

  onClose(value?: ArrayBufferView): void {
    this.#reply.resolve({ done: true, value });
  }

  onError(error: unknown): void {
    this.#reply.reject(error);
  }
}

/** What the two kinds of reader share. */
class Hold {
  source: Source;
  lock: Lock;

  constructor(source: Source, readsIntoViews: boolean) {
    this.source = source;
    this.lock = source.acquire(readsIntoViews);
  }

  get isHeld(): boolean {
    return this.source.lock === this.lock;
  }

  cancel(reason: unknown): Promise<void> {
    return this.isHeld ? this.source.cancel(reason) : detached();
  }

  release(): void {
    if (this.isHeld) this.source.release();
  }
}

const detached = () => Promise.reject(wrongState('The reader is not attached to a stream'));

export class ReadableStreamDefaultReader {
  #hold: Hold;

  constructor(stream: unknown) {
    this.#hold = new Hold(sourceOf(stream, 'stream'), false);
  }

  read(): Promise<Result> {
    const { source, isHeld } = this.#hold;
    if (!isHeld) return detached();
    const value = source.takeReady();
    if (value !== NOT_READY) return Promise.resolve({ done: false, value });
    const read = new PromisedRead();
    source.await(read);
    return read.promise;
  }

  releaseLock(): void {
    this.#hold.release();
  }

  get closed(): Promise<void> {
    return this.#hold.lock.closed.promise;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return this.#hold.cancel(reason);
  }
}

function checkedMinimum(view: unknown, options: { min?: number } | undefined): number {
  validateView(view, 'view');
  if ((view.buffer as ArrayBuffer).detached || view.byteLength === 0) {
    throw wrongState('View or Viewed ArrayBuffer is zero-length or detached');
  }
  const { min = 1 } = toDictionary(options, 'options');
  if (typeof min !== 'number') throw invalidArgType('options.min', 'number', min);
  if (!Number.isInteger(min) || min < 1) {
    throw invalidArgValue('options.min', min, 'must be an integer greater than 0');
  }
  const most = (view as Uint8Array).length ?? view.byteLength;
  if (min > most) throw outOfRange('options.min', `<= ${most}`, min);
  return min;
}

export class ReadableStreamBYOBReader {
  #hold: Hold;

  constructor(stream: unknown) {
    const source = sourceOf(stream, 'stream');
    if (!source.lock && !(source instanceof ByteSource)) {
      throw invalidArgValue('stream', stream, 'must be a byte stream');
    }
    this.#hold = new Hold(source, true);
  }

  read(view: ArrayBufferView, options: { min?: number } | undefined = undefined): Promise<Result> {
    try {
      const minimum = checkedMinimum(view, options);
      if (!this.#hold.isHeld) return detached();
      const read = new PromisedRead();
      (this.#hold.source as ByteSource).readInto(view, minimum, read);
      return read.promise;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  releaseLock(): void {
    this.#hold.release();
  }

  get closed(): Promise<void> {
    return this.#hold.lock.closed.promise;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return this.#hold.cancel(reason);
  }
}

export class ChunkIterator {
  #hold: Hold;
  #cancels: boolean;
  /** The last call, if it has no answer yet. Later calls wait for it. */
  #pending: Promise<Result> | undefined;

  constructor(source: Source, cancels: boolean) {
    this.#hold = new Hold(source, false);
    this.#cancels = cancels;
  }

  next(): Promise<Result> {
    return this.#pending ? this.#inTurn(() => this.#next()) : this.#next();
  }

  return(value?: unknown): Promise<Result> {
    const leave = async () => {
      const cancelled = this.#cancels && this.#hold.isHeld && this.#hold.cancel(value);
      this.#hold.release();
      await cancelled;
      return { done: true, value };
    };
    return this.#pending ? this.#inTurn(leave) : this.#track(leave());
  }

  #inTurn(call: () => Promise<Result>): Promise<Result> {
    return this.#track(this.#pending!.then(call, call));
  }

  #track(promise: Promise<Result>): Promise<Result> {
    const forget = () => {
      if (this.#pending === promise) this.#pending = undefined;
    };
    this.#pending = promise;
    promise.then(forget, forget);
    return promise;
  }

  #next(): Promise<Result> {
    const hold = this.#hold;
    if (!hold.isHeld) return Promise.resolve({ done: true, value: undefined });
    const value = hold.source.takeReady();
    if (value !== NOT_READY) return Promise.resolve({ done: false, value });
    const promise = new Promise<Result>(this.#expect);
    this.#pending ??= promise;
    this.#awaited = promise;
    hold.source.await(this.#request);
    return promise;
  }

  // Only one read waits at a time, so one request serves for all.
  #awaited: Promise<Result> | undefined;
  #resolve!: (result: Result) => void;
  #reject!: (error: unknown) => void;

  #expect = (resolve: (result: Result) => void, reject: (error: unknown) => void): void => {
    this.#resolve = resolve;
    this.#reject = reject;
  };

  #answered(isLast: boolean): void {
    if (this.#pending === this.#awaited) this.#pending = undefined;
    if (isLast) this.#hold.release();
  }

  #request: ReadRequest = {
    onChunk: (value) => {
      this.#answered(false);
      this.#resolve({ done: false, value });
    },
    onClose: () => {
      this.#answered(true);
      this.#resolve({ done: true, value: undefined });
    },
    onError: (error) => {
      this.#answered(true);
      this.#reject(error);
    },
  };
}

Object.setPrototypeOf(ChunkIterator.prototype, AsyncIteratorPrototype);
defineInterface(ReadableStreamDefaultReader, []);
defineInterface(ReadableStreamBYOBReader, []);
