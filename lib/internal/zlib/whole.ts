// `gzip`, `gzipSync` and the like. They need no stream: one job converts the whole buffer.

import { Buffer } from '../buffer/buffer.ts';
import { isAnyArrayBuffer } from '../buffer/checks.ts';
import { invalidArgType } from '../errors.ts';
import { watching } from '../loop/watchers.ts';
import { validateFunction } from '../validate.ts';
import { type Bytes, native, type Outcome, openCoder, wholeLimit, wholeOutput } from './coder.ts';
import { type Options, settingsFrom } from './options.ts';
import type { ZlibClass } from './stream.ts';

function toBytes(data: unknown): Bytes {
  if (typeof data === 'string') return Buffer.from(data);
  if (ArrayBuffer.isView(data) || isAnyArrayBuffer(data)) return data;
  const kinds = ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'];
  throw invalidArgType('buffer', kinds, data);
}

export function defineWholeFunctions(mode: number, Class: ZlibClass) {
  function prepare(data: unknown, options: Options | undefined) {
    const settings = settingsFrom(mode, options ?? {});
    const input = toBytes(data);
    const size = input.byteLength;
    const coder = openCoder(settings);
    const conclude = (outcome: Outcome) => {
      native.close(coder);
      const buffer = wholeOutput(settings, size, outcome);
      if (!options?.info) return buffer;
      const engine = Object.assign(new Class(options), { bytesWritten: outcome[1] });
      return { buffer, engine: engine.destroy() };
    };
    return { job: [coder, input, settings.finishFlush, wholeLimit(settings)] as const, conclude };
  }

  function now(data: unknown, options?: Options) {
    const { job, conclude } = prepare(data, options);
    return conclude(native.runNow(...job));
  }

  function later(
    data: unknown,
    options: Options | Callback | undefined,
    callback?: Callback,
  ): void {
    if (typeof options === 'function') {
      later(data, undefined, options);
      return;
    }
    validateFunction(callback, 'callback');
    const { job, conclude } = prepare(data, options);
    native.runLater(...job, (outcome) => {
      watching.calling?.(callback);
      let result: unknown;
      try {
        result = conclude(outcome);
      } catch (error) {
        return callback(error);
      }
      callback(null, result);
    });
  }
  return { now, later };
}
