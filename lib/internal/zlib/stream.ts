// The streams of `node:zlib`. A job makes several chunks of output, which are pushed as they fit.
import { RawBuffer } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import type { CallableClass } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { defineMembers, inherit, type Members } from '../streams/base.ts';
import { invalidChunk } from '../streams/chunks.ts';
import { finished } from '../streams/finished.ts';
import { Transform } from '../streams/transform.ts';
import type { WriteCallback } from '../streams/types.ts';
import {
  type Coder,
  faultError,
  native,
  type Outcome,
  openCoder,
  trailingJunk,
  wholeLimit,
  wholeOutput,
} from './coder.ts';
import { constants } from './constants.ts';
import {
  checkedLevel,
  checkedStrategy,
  flushesOf,
  isDeflate,
  numberIn,
  type Options,
  type Settings,
  settingsFrom,
} from './options.ts';

/** A job's output is at most this, or one chunk if that is more. It bounds what a bomb can take. */
const JOB_OUTPUT = 256 * 1024;
const NOTHING = new RawBuffer(0);
/** `flush` writes one of these, so that it takes its turn among the other writes. */
const FLUSH_MARKS = Array.from({ length: 6 }, () => new RawBuffer(0));

const SETTINGS = Symbol('settings');
/** Goes on pushing a job's output, once the reader wants more. */
const RESUME = Symbol('resume');
/** The level or the strategy has changed, and the coder is told before its next job. */
const NEEDS_TUNING = Symbol('needsTuning');

export interface ZlibStream extends Transform {
  [SETTINGS]: Settings;
  [RESUME]: (() => void) | null;
  [NEEDS_TUNING]?: boolean;
  _handle: Coder | null;
  _level: number;
  _strategy: number;
  readonly _closed: boolean;
  bytesWritten: number;
  flush(kind?: number | WriteCallback, callback?: WriteCallback): void;
  close(callback?: WriteCallback): void;
  reset(): void;
  params(level: number, strategy: number, callback?: WriteCallback): void;
  _processChunk(chunk: Uint8Array, flush: number, callback?: WriteCallback): Buffer | undefined;
}

function coderOf(stream: ZlibStream): Coder {
  if (!stream._handle) throw codedError(Error, 'ERR_INTERNAL_ASSERTION', 'zlib binding closed');
  return stream._handle;
}

function tunedCoder(stream: ZlibStream): Coder {
  const coder = coderOf(stream);
  if (stream[NEEDS_TUNING]) native.retune(coder, stream._level, stream._strategy);
  stream[NEEDS_TUNING] = false;
  return coder;
}

function convert(stream: ZlibStream, input: Uint8Array, flush: number, done: WriteCallback): void {
  const settings = stream[SETTINGS];
  const { chunkSize } = settings;
  const limit = Math.min(Math.ceil(JOB_OUTPUT / chunkSize) * chunkSize, Number.MAX_SAFE_INTEGER);
  let unread = input.byteLength;
  let isFull = false;

  function deliver(outcome: Outcome, from: number): void {
    const [output, , fault] = outcome;
    for (let at = from; at < output.byteLength && !stream.destroyed; ) {
      const size = Math.min(chunkSize, output.byteLength - at);
      // A reader may transfer a chunk's memory, so no two chunks share any.
      const memory = size === output.byteLength ? output : output.slice(at, at + size);
      const isLast = at + size === output.byteLength && !isFull;
      at += size;
      if (stream.push(new RawBuffer(memory)) || isLast || stream.destroyed) continue;
      stream[RESUME] = () => deliver(outcome, at);
      return;
    }
    if (stream.destroyed) done();
    else if (fault) stream.destroy(faultError(settings, fault));
    else if (isFull) native.runLater(stream._handle!, undefined, flush, limit, onOutcome);
    else if (unread > 0 && settings.rejectGarbageAfterEnd) stream.destroy(trailingJunk());
    else {
      // Input that is left lies past the end of the compressed data.
      if (unread > 0) stream.push(null);
      done();
    }
  }

  function onOutcome(outcome: Outcome): void {
    const [output, used] = outcome;
    stream.bytesWritten += used;
    unread -= used;
    isFull = output.byteLength === limit;
    deliver(outcome, 0);
  }

  if (!stream._handle) {
    nextTick(done);
    return;
  }
  native.runLater(tunedCoder(stream), input, flush, limit, onOutcome);
}

function ZlibBase() {}
inherit(ZlibBase, Transform);

const members: Members<ZlibStream> = {
  _transform(chunk, encoding, callback) {
    const input = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
    if (!ArrayBuffer.isView(input)) throw invalidChunk(input);
    const { flush, finishFlush } = this[SETTINGS];
    const marked = FLUSH_MARKS.indexOf(chunk);
    const isLast = this.writableEnded && this.writableLength === input.byteLength;
    convert(
      this,
      input as Uint8Array,
      isLast ? finishFlush : marked < 0 ? flush : marked,
      callback,
    );
  },

  _flush(callback) {
    convert(this, NOTHING, this[SETTINGS].finishFlush, callback);
  },

  // `finish` does not wait for the last output, which may have no reader yet.
  _final(callback) {
    callback();
  },

  _read(size) {
    const resume = this[RESUME];
    this[RESUME] = null;
    if (resume) resume();
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    if (this._handle) native.close(this._handle);
    this._handle = null;
    callback(error);
  },

  flush(first, second) {
    const [kind, callback] = typeof first === 'function' ? [undefined, first] : [first, second];
    const { full, highest } = flushesOf(this[SETTINGS].mode);
    const mark = FLUSH_MARKS[numberIn(kind, 'kind', 0, highest, full)];
    if (!this.writableEnded) this.write(mark, '', callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },

  reset() {
    native.reset(coderOf(this));
    this[NEEDS_TUNING] = true;
  },

  params(givenLevel, givenStrategy, callback) {
    const level = checkedLevel(givenLevel, 'level');
    const strategy = checkedStrategy(givenStrategy, 'strategy');
    const { mode } = this[SETTINGS];
    if (!isDeflate(mode) || (level === this._level && strategy === this._strategy)) {
      if (callback) nextTick(callback);
      return;
    }
    this.flush(constants.Z_SYNC_FLUSH, () => {
      if (this.destroyed) return;
      this[NEEDS_TUNING] = true;
      this._level = level;
      this._strategy = strategy;
      callback?.();
    });
  },

  /** Not documented, but how packages such as tar compress a stream synchronously. */
  _processChunk(chunk, flush, callback) {
    if (callback) return void convert(this, chunk, flush, callback);
    const settings = this[SETTINGS];
    const outcome = native.runNow(tunedCoder(this), chunk, flush, wholeLimit(settings));
    this.bytesWritten += outcome[1];
    return wholeOutput(settings, chunk.byteLength, outcome);
  },

  get _closed() {
    return !this._handle;
  },
};
defineMembers(ZlibBase.prototype, members);

export type ZlibClass = CallableClass<ZlibStream, Options>;

export function defineStreamClass(name: string, mode: number): ZlibClass {
  const Class = function (this: ZlibStream, options?: Options) {
    if (!(this instanceof Class)) return Reflect.construct(Class, [options]);
    const settings = settingsFrom(mode, options ?? {});
    const coder = openCoder(settings);
    const bytesOnly = { encoding: null, objectMode: false, writableObjectMode: false };
    Transform.call(this, { ...options, ...bytesOnly, flush: undefined });
    this[SETTINGS] = settings;
    this[RESUME] = null;
    this._handle = coder;
    this.bytesWritten = 0;
    this._level = checkedLevel(isDeflate(mode) ? options?.level : undefined, 'options.level');
    this._strategy = (isDeflate(mode) && options?.strategy) || constants.Z_DEFAULT_STRATEGY;
  } as ZlibClass;
  Object.defineProperty(Class, 'name', { value: name });
  inherit(Class, ZlibBase);
  return Class;
}
