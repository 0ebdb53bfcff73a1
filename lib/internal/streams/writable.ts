// `Writable`.
import type { CallableClass } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { nodeToWeb, webToNode } from './adapters.ts';
import { defineMembers, inherit, type Members, Stream } from './base.ts';
import { checkedEncoding } from './chunks.ts';
import { cannotPipe, notImplemented } from './errors.ts';
import {
  BACKLOGGED,
  CORKED,
  DESTROYED,
  ENDED,
  ENDING,
  ERRORED,
  FINISHED,
  NEED_DRAIN,
  OBJECT_MODE,
  SWITCHED_OFF,
  WRITING,
} from './flags.ts';
import { destroy, fail, initStream, lifecycleMembers } from './lifecycle.ts';
import { NO_OPTIONS, WritableState } from './state.ts';
import type { AnyStream, Writable as Shape, WritableOptions } from './types.ts';
import { abandonBacklog, end, finishIfDone, flushBacklog, NO_CALLBACK, write } from './writing.ts';

const statics = {
  WritableState,
  fromWeb(stream: unknown, options?: WritableOptions): Writable {
    return webToNode().writableFromWeb(stream, options);
  },
  toWeb(stream: AnyStream): AnyStream {
    return nodeToWeb().writableToWeb(stream);
  },
};

export type Writable = Shape;
export const Writable = function (this: Writable, given?: WritableOptions) {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [given]);
  const options = given ?? NO_OPTIONS;
  this._writableState = new WritableState(options, this);
  adoptWriteMethods(this, options);
  initStream(this, options, beginWriting);
} as CallableClass<Writable, WritableOptions> & typeof statics;
inherit(Writable, Stream);
Object.assign(Writable, statics);

// A duplex stream counts as writable, though it inherits only from `Readable`.
const inherits = Function.prototype[Symbol.hasInstance];
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: unknown, value: AnyStream) {
    if (inherits.call(this, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

export function adoptWriteMethods(stream: Writable, options: WritableOptions): void {
  if (typeof options.write === 'function') stream._write = options.write;
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
}

export function beginWriting({ _writableState: state }: Writable): void {
  if ((state.flags & WRITING) === 0) flushBacklog(state);
  finishIfDone(state, false);
}

const hasFlag = (stream: Writable, flag: number) => (stream._writableState?.flags & flag) !== 0;

/** The members that duplex streams have too. */
export const writableMembers: Members<Writable> = {
  write(chunk, encoding, callback) {
    const state = this._writableState;
    if (typeof encoding === 'function') return write(state, chunk, null, encoding) === true;
    const done = typeof callback === 'function' ? callback : NO_CALLBACK;
    return write(state, chunk, encoding, done) === true;
  },

  end(chunk, encoding, callback) {
    const state = this._writableState;
    let done: unknown = callback;
    let outcome: unknown;
    if (typeof chunk === 'function') {
      done = chunk;
    } else {
      if (typeof encoding === 'function') done = encoding;
      const used = typeof encoding === 'function' ? null : encoding;
      if (chunk != null) outcome = write(state, chunk, used, NO_CALLBACK);
    }
    if (state.flags & CORKED) {
      state.corked = 1;
      this.uncork();
    }
    end(state, typeof outcome === 'object' && outcome, done);
    return this;
  },

  cork() {
    const state = this._writableState;
    state.flags |= CORKED;
    state.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    if (--state.corked === 0) state.flags &= ~CORKED;
    if ((state.flags & WRITING) === 0) flushBacklog(state);
  },

  setDefaultEncoding(encoding) {
    const name = typeof encoding === 'string' ? encoding.toLowerCase() : encoding;
    this._writableState.defaultEncoding = checkedEncoding(name);
    return this;
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw notImplemented('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null as never,

  destroy(error, callback) {
    const state = this._writableState;
    if ((state.flags & DESTROYED) === 0 && (state.flags & BACKLOGGED || state.endCallbacks)) {
      nextTick(abandonBacklog, state);
    }
    destroy.call(this, error, callback);
    return this;
  },

  get writable() {
    const closedBy = SWITCHED_OFF | DESTROYED | ERRORED | ENDING | ENDED;
    return !!this._writableState && !hasFlag(this, closedBy);
  },

  set writable(value) {
    if (this._writableState) this._writableState.writable = !!value;
  },

  get writableAborted() {
    return hasFlag(this, DESTROYED | ERRORED) && !hasFlag(this, SWITCHED_OFF | FINISHED);
  },

  get writableBuffer() {
    return this._writableState?.getBuffer();
  },

  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },

  get writableEnded() {
    return hasFlag(this, ENDING);
  },

  get writableFinished() {
    return hasFlag(this, FINISHED);
  },

  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },

  get writableLength() {
    return this._writableState?.length;
  },

  get writableNeedDrain() {
    return hasFlag(this, NEED_DRAIN) && !hasFlag(this, DESTROYED | ENDING);
  },

  get writableObjectMode() {
    return hasFlag(this, OBJECT_MODE);
  },
};
defineMembers(Writable.prototype, lifecycleMembers);
defineMembers(Writable.prototype, writableMembers);

Writable.prototype.pipe = function (this: Writable) {
  fail(this, cannotPipe());
  return undefined as never;
};
