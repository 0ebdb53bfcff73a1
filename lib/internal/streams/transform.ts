// `Transform` and `PassThrough`. A write is not done until the readable side has room again.
import type { CallableClass } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { defineMembers, inherit, type Members } from './base.ts';
import { Duplex } from './duplex.ts';
import { notImplemented } from './errors.ts';
import { ENDED, SYNC } from './flags.ts';
import type { Chunk, Transform as Shape, TransformOptions, WriteCallback } from './types.ts';

/** The callback of the write that waits for room. */
const WAITING = Symbol('kCallback');

export type Transform = Shape & { [WAITING]: WriteCallback | null };
export const Transform = function (this: Transform, options?: TransformOptions) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  // With no room to read ahead, the writable side should not buffer either.
  const isUnbuffered = options?.highWaterMark == null && options?.readableHighWaterMark === 0;
  const writableHighWaterMark = isUnbuffered && (options.writableHighWaterMark || 0);
  Duplex.call(
    this,
    isUnbuffered ? { ...options, writableHighWaterMark: +writableHighWaterMark } : options,
  );
  this._readableState.flags &= ~SYNC;
  this[WAITING] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', prefinish);
} as CallableClass<Transform, TransformOptions>;
inherit(Transform, Duplex);

function flush(this: Transform, callback?: WriteCallback): void {
  const flushed = (error?: unknown, chunk?: Chunk) => {
    if (error) {
      if (callback) callback(error);
      else this.destroy(error);
      return;
    }
    if (chunk != null) this.push(chunk);
    this.push(null);
    callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(flushed);
  else flushed();
}

/** A stream with a `_final` of its own still has to flush. */
function prefinish(this: Transform): void {
  if (this._final !== flush) flush.call(this);
}

const members: Members<Transform> = {
  _final: flush,

  _transform() {
    throw notImplemented('_transform()');
  },

  _write(chunk, encoding, callback) {
    const reading = this._readableState;
    const before = reading.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) return callback(error);
      if (output != null) this.push(output);
      const { length } = reading;
      // Once the output has ended, its end must get ahead of the next write.
      if (reading.flags & ENDED) nextTick(callback);
      else if (length < reading.highWaterMark || length === before) callback();
      else if (this._writableState.flags & ENDED) callback();
      else this[WAITING] = callback;
    });
  },

  _read() {
    const callback = this[WAITING];
    if (!callback) return;
    this[WAITING] = null;
    callback();
  },
};
defineMembers(Transform.prototype, members);

export type PassThrough = Transform;
export const PassThrough = function (this: Transform, options?: TransformOptions) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
} as CallableClass<Transform, TransformOptions>;
inherit(PassThrough, Transform);

PassThrough.prototype._transform = function (chunk, _encoding, callback) {
  callback(null, chunk);
};
