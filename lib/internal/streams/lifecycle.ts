// The beginning and the end of a stream, which its two sides go through together:
// `_construct`, errors, `_destroy` and `close`.
import { AbortError } from '../errors.ts';
import { captureRejectionSymbol, initWithSlots } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { type Members, StreamListeners } from './base.ts';
import { bothErrors, multipleCallback } from './errors.ts';
import * as Flag from './flags.ts';
import type { Destroyable, StreamOptions, WriteCallback } from './types.ts';

const { AUTO_DESTROY, CLOSE_EMITTED, CLOSED, CONSTRUCTED, DESTROYED, EMIT_CLOSE } = Flag;
const { ERROR_EMITTED } = Flag;

/** Destructions that wait for `_construct` to call back. */
const deferred = new WeakMap<Destroyable, (error: unknown) => void>();

const flagsOf = (stream: Destroyable) =>
  (stream._readableState?.flags ?? 0) | (stream._writableState?.flags ?? 0);

function mark(stream: Destroyable, bits: number): void {
  const { _readableState: reading, _writableState: writing } = stream;
  if (reading) reading.flags |= bits;
  if (writing) writing.flags |= bits;
}

/** Each side keeps its first error. */
export function recordError(stream: Destroyable, error: unknown): void {
  if (!error) return;
  const { _readableState: reading, _writableState: writing } = stream;
  if (reading && !reading.errored) reading.errored = error;
  if (writing && !writing.errored) writing.errored = error;
}

function emitError(stream: Destroyable, error: unknown): void {
  if (flagsOf(stream) & ERROR_EMITTED) return;
  mark(stream, ERROR_EMITTED);
  stream.emit('error', error);
}

function emitClose(stream: Destroyable): void {
  mark(stream, CLOSE_EMITTED);
  if (flagsOf(stream) & EMIT_CLOSE) stream.emit('close');
}

function emitErrorAndClose(stream: Destroyable, error: unknown): void {
  emitError(stream, error);
  emitClose(stream);
}

/** Destroys the stream with `error`, or only emits it if the stream does not destroy itself. */
export function fail(stream: Destroyable, error: unknown, inTick = false): void {
  const flags = flagsOf(stream);
  if (flags & DESTROYED) return;
  if (flags & AUTO_DESTROY) {
    stream.destroy(error);
  } else if (error) {
    recordError(stream, error);
    if (inTick) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

function release(stream: Destroyable, error: unknown, callback: WriteCallback | undefined): void {
  let answered = false;
  const released = (outcome: unknown) => {
    if (answered) return;
    answered = true;
    recordError(stream, outcome);
    mark(stream, CLOSED);
    if (typeof callback === 'function') callback(outcome);
    if (outcome) nextTick(emitErrorAndClose, stream, outcome);
    else nextTick(emitClose, stream);
  };
  try {
    stream._destroy((error || null) as Error | null, released);
  } catch (thrown) {
    released(thrown);
  }
}

export function destroy<Kind extends Destroyable>(
  this: Kind,
  error?: unknown,
  callback?: WriteCallback,
): Kind {
  const flags = flagsOf(this);
  if (flags & DESTROYED) {
    if (typeof callback === 'function') callback();
    return this;
  }
  recordError(this, error);
  mark(this, DESTROYED);
  if (flags & CONSTRUCTED) release(this, error, callback);
  else releaseLater(this, error, callback);
  return this;
}

function releaseLater(stream: Destroyable, error: unknown, callback: WriteCallback | undefined) {
  deferred.set(stream, (second) => release(stream, bothErrors(second, error), callback));
}

function construct<Kind extends Destroyable>(stream: Kind, begin: (stream: Kind) => void): void {
  let answered = false;
  const constructed = (error: unknown) => {
    if (answered) return fail(stream, error ?? multipleCallback());
    answered = true;
    mark(stream, CONSTRUCTED);
    if (flagsOf(stream) & DESTROYED) deferred.get(stream)?.(error);
    else if (error) fail(stream, error, true);
    else begin(stream);
  };
  try {
    stream._construct!((error) => nextTick(constructed, error));
  } catch (error) {
    nextTick(constructed, error);
  }
}

/** The last part of each stream's constructor. `begin` runs if `_construct` held the stream up. */
export function initStream<Kind extends Destroyable>(
  stream: Kind,
  options: StreamOptions,
  begin: (stream: Kind) => void,
): void {
  if (typeof options.destroy === 'function') stream._destroy = options.destroy;
  if (typeof options.construct === 'function') stream._construct = options.construct;
  initWithSlots(stream, new StreamListeners(), options);
  if (options.signal) {
    load<typeof import('./abort.ts')>('./abort.ts').addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct !== 'function') return;
  if (stream._readableState) stream._readableState.flags &= ~CONSTRUCTED;
  if (stream._writableState) stream._writableState.flags &= ~CONSTRUCTED;
  nextTick(construct, stream, begin);
}

/** The members that readable and writable streams share. */
export const lifecycleMembers: Members<Destroyable> = {
  destroy,

  _destroy(error, callback) {
    callback(error);
  },

  _undestroy() {
    const { _readableState: reading, _writableState: writing } = this;
    for (const side of [reading, writing]) {
      if (!side) continue;
      side.flags &= ~(DESTROYED | CLOSED | CLOSE_EMITTED | ERROR_EMITTED);
      side.constructed = true;
      side.errored = null;
    }
    if (reading) {
      reading.reading = false;
      reading.ended = reading.endEmitted = reading.readable === false;
    }
    if (writing) {
      writing.finalCalled = writing.prefinished = false;
      writing.ended = writing.ending = writing.finished = writing.writable === false;
    }
  },

  get errored() {
    return (this._readableState ?? this._writableState)?.failure ?? null;
  },

  get closed() {
    return (flagsOf(this) & CLOSED) !== 0;
  },

  get destroyed() {
    const { _readableState: reading, _writableState: writing } = this;
    if (!reading || !writing) return (flagsOf(this) & DESTROYED) !== 0;
    return (reading.flags & writing.flags & DESTROYED) !== 0;
  },

  // Older packages keep this themselves.
  set destroyed(value) {
    if (this._readableState) this._readableState.destroyed = value;
    if (this._writableState) this._writableState.destroyed = value;
  },

  [captureRejectionSymbol](error: unknown) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const { finished } = load<typeof import('./finished.ts')>('./finished.ts');
    let own: unknown;
    if (!this.destroyed) {
      own =
        (this._readableState?.endEmitted ?? this._writableState?.finished)
          ? null
          : new AbortError();
      this.destroy(own);
    }
    const isExpected = (error: Error) =>
      this._readableState ? error === own : error.name === 'AbortError';
    await new Promise((resolve, reject) => {
      finished(this, (error?: Error) =>
        error && !isExpected(error) ? reject(error) : resolve(null),
      );
    });
  },
};
