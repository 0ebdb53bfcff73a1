// `Readable`.
import { type CallableClass, EventEmitter, type EventName } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { validateObject } from '../validate.ts';
import { nodeToWeb, webToNode } from './adapters.ts';
import { defineMembers, inherit, type Members, Stream } from './base.ts';
import { notImplemented } from './errors.ts';
import {
  DATA_EMITTED,
  DATA_LISTENING,
  DESTROYED,
  EMITTED_READABLE,
  END_EMITTED,
  ERROR_EMITTED,
  ERRORED,
  FLOWING,
  HELD,
  NEED_READABLE,
  OBJECT_MODE,
  PAUSED,
  READABLE_LISTENING,
  READING,
  RESUME_SCHEDULED,
  RESUMED,
  SWITCHED_OFF,
} from './flags.ts';
import { initStream, lifecycleMembers } from './lifecycle.ts';
import { pipe, unpipe } from './pipe.ts';
import { announceSoon, push, read, readAheadSoon, resumeSoon, unshift } from './reading.ts';
import { createDecoder, NO_OPTIONS, ReadableState } from './state.ts';
import type { AnyStream, ReadableOptions, Readable as Shape } from './types.ts';

const iteration = () => load<typeof import('./iterate.ts')>('./iterate.ts');
const operators = () => load<typeof import('./operators.ts')>('./operators.ts');
const emitter = EventEmitter.prototype;

const statics = {
  ReadableState,
  from(iterable: unknown, options?: ReadableOptions): Readable {
    return load<typeof import('./from.ts')>('./from.ts').readableFrom(iterable, options);
  },
  fromWeb(stream: unknown, options?: ReadableOptions): Readable {
    return webToNode().readableFromWeb(stream, options);
  },
  toWeb(stream: AnyStream, options?: object): AnyStream {
    return nodeToWeb().readableToWeb(stream, options);
  },
  wrap(source: AnyStream, options?: ReadableOptions): Readable {
    return new Readable({
      objectMode: source.readableObjectMode ?? source.objectMode ?? true,
      ...options,
      destroy(error, callback) {
        load<typeof import('./destroy.ts')>('./destroy.ts').destroyAny(source, error);
        callback(error);
      },
    }).wrap(source);
  },
};

export type Readable = Shape;
export const Readable = function (this: Readable, given?: ReadableOptions) {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [given]);
  const options = given ?? NO_OPTIONS;
  this._readableState = new ReadableState(options, this);
  if (typeof options.read === 'function') this._read = options.read;
  initStream(this, options, beginReading);
} as CallableClass<Readable, ReadableOptions> & typeof statics;
inherit(Readable, Stream);
Object.assign(Readable, statics);

export function beginReading({ _readableState: state }: Readable): void {
  if (state.flags & NEED_READABLE) readAheadSoon(state);
}

function readNothing(stream: Readable): void {
  stream.read(0);
}

function on(this: Readable, name: EventName, listener: Callback) {
  emitter.on.call(this, name, listener);
  if (name === 'data') {
    const state = this._readableState;
    state.flags |= DATA_LISTENING;
    if (this._events.readable !== undefined) state.flags |= READABLE_LISTENING;
    if ((state.flags & HELD) === 0) this.resume();
  } else if (name === 'readable') {
    const state = this._readableState;
    if (state.flags & (END_EMITTED | READABLE_LISTENING)) return this;
    state.flags &= ~(FLOWING | EMITTED_READABLE);
    state.flags |= READABLE_LISTENING | NEED_READABLE | HELD;
    if (state.length > 0) announceSoon(state);
    else if ((state.flags & READING) === 0) nextTick(readNothing, this);
  }
  return this;
}

/** A tick after a `readable` listener has left, so that `once` can add the next without a gap. */
function reconsiderMode(stream: Readable): void {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.flags & RESUME_SCHEDULED && state.flags & RESUMED) state.flowing = true;
  else if (state.flags & DATA_LISTENING) stream.resume();
  else if ((state.flags & READABLE_LISTENING) === 0) state.flowing = null;
}

function removeListener(this: Readable, name: EventName, listener: Callback) {
  emitter.removeListener.call(this, name, listener);
  if (name === 'readable') nextTick(reconsiderMode, this);
  else if (name === 'data' && this.listenerCount('data') === 0) {
    this._readableState.flags &= ~DATA_LISTENING;
  }
  return this;
}

const members: Members<Readable> = {
  _read() {
    throw notImplemented('_read()');
  },

  read(size) {
    return read(this._readableState, size);
  },

  push(chunk, encoding) {
    return push(this._readableState, chunk, encoding);
  },

  unshift(chunk, encoding) {
    return unshift(this._readableState, chunk, encoding);
  },

  setEncoding(encoding) {
    const state = this._readableState;
    const decoder = createDecoder(encoding);
    const text = state.buffer.map((chunk) => decoder.write(chunk)).join('');
    state.decoder = decoder;
    state.encoding = decoder.encoding;
    state.chunks = null;
    if (text !== '') state.queue().push(text);
    state.length = text.length;
    return this;
  },

  on,
  addListener: on,
  removeListener,
  off: removeListener,

  removeAllListeners(...names) {
    emitter.removeAllListeners.apply(this, names);
    if (names[0] === 'readable' || names[0] === undefined) nextTick(reconsiderMode, this);
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.flags & DESTROYED) return this;
    if ((state.flags & HELD) === 0) {
      state.flags = (state.flags & ~FLOWING) | HELD;
      this.emit('pause');
    }
    state.flags = (state.flags & ~RESUMED) | PAUSED;
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.flags & DESTROYED) return this;
    if ((state.flags & FLOWING) === 0) {
      // A `readable` listener keeps the pace to itself.
      state.flags = (state.flags & ~HELD) | (state.flags & READABLE_LISTENING ? HELD : FLOWING);
      resumeSoon(state);
    }
    state.flags = (state.flags & ~PAUSED) | RESUMED;
    return this;
  },

  isPaused() {
    return (this._readableState.flags & (PAUSED | HELD)) !== 0;
  },

  pipe(destination, options) {
    pipe(this, destination, options);
    return destination;
  },

  unpipe(destination) {
    unpipe(this, destination);
    return this;
  },

  wrap(source) {
    load<typeof import('./legacy.ts')>('./legacy.ts').wrapLegacy(this, source);
    return this;
  },

  compose(stream, options) {
    return operators().composeWith(this, stream, options);
  },

  iterator(options) {
    if (options !== undefined) validateObject(options, 'options');
    return iteration().iterate(this, options?.destroyOnReturn !== false);
  },

  [Symbol.asyncIterator]() {
    return iteration().iterate(this, true);
  },

  get readable() {
    const state = this._readableState;
    return (
      !!state && (state.flags & (SWITCHED_OFF | DESTROYED | ERROR_EMITTED | END_EMITTED)) === 0
    );
  },

  set readable(value) {
    if (this._readableState) this._readableState.readable = !!value;
  },

  get readableFlowing() {
    return this._readableState.flowing;
  },

  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },

  get readableAborted() {
    const { flags } = this._readableState;
    return (flags & (DESTROYED | ERRORED)) !== 0 && (flags & (SWITCHED_OFF | END_EMITTED)) === 0;
  },

  get readableBuffer() {
    return this._readableState?.buffer;
  },

  get readableDidRead() {
    return (this._readableState.flags & DATA_EMITTED) !== 0;
  },

  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },

  get readableEnded() {
    return (this._readableState?.flags & END_EMITTED) !== 0;
  },

  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  },

  get readableLength() {
    return this._readableState.length;
  },

  get readableObjectMode() {
    return (this._readableState?.flags & OBJECT_MODE) !== 0;
  },
};
defineMembers(Readable.prototype, lifecycleMembers);
defineMembers(Readable.prototype, members);

const OPERATORS = 'drop filter flatMap map take every forEach reduce toArray some find';
for (const name of OPERATORS.split(' ')) {
  const { [name]: value } = {
    [name](this: Readable, ...args: unknown[]) {
      return operators().operators[name].apply(this, args);
    },
  };
  Object.defineProperty(value, 'length', { value: name === 'toArray' ? 0 : 1 });
  Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
}
