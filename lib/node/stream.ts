import { defineLazy } from '../internal/lazy.ts';
import { anyToDuplex } from '../internal/streams/adapters.ts';
import { Stream } from '../internal/streams/base.ts';
import { viewAsBuffer } from '../internal/streams/chunks.ts';
import { destroyAny } from '../internal/streams/destroy.ts';
import { Duplex } from '../internal/streams/duplex.ts';
import { finished } from '../internal/streams/finished.ts';
import { pipeline } from '../internal/streams/pipeline.ts';
import { Readable } from '../internal/streams/readable.ts';
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from '../internal/streams/state.ts';
import {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
} from '../internal/streams/status.ts';
import { PassThrough, Transform } from '../internal/streams/transform.ts';
import { Writable } from '../internal/streams/writable.ts';
import { promisifyCustom } from '../internal/util/promisify.ts';
import promises from './stream/promises.ts';

Object.defineProperty(pipeline, promisifyCustom, { value: promises.pipeline, enumerable: true });
Object.defineProperty(finished, promisifyCustom, { value: promises.finished, enumerable: true });

defineLazy(Stream, {
  addAbortSignal: () =>
    load<typeof import('../internal/streams/abort.ts')>('../internal/streams/abort.ts')
      .addAbortSignal,
  compose: () => anyToDuplex().compose,
  duplexPair: () =>
    load<typeof import('../internal/streams/duplex-pair.ts')>('../internal/streams/duplex-pair.ts')
      .duplexPair,
});

export default Object.assign(Stream, {
  Stream,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  pipeline,
  finished,
  destroy: destroyAny,
  promises,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value: unknown) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: viewAsBuffer,
});
