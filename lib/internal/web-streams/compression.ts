// `CompressionStream` and `DecompressionStream`.
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { nullValues } from '../streams/errors.ts';
import { finished } from '../streams/finished.ts';
import { Transform } from '../streams/transform.ts';
import { defineInterface } from '../web-interface.ts';
import type { ZlibClass, ZlibStream } from '../zlib/stream.ts';
import { WritableStream } from './core.ts';
import { readableToWeb } from './from-node.ts';

/** Each format's compressor and decompressor. */
const FORMATS = new Map([
  ['deflate', ['Deflate', 'Inflate']],
  ['deflate-raw', ['DeflateRaw', 'InflateRaw']],
  ['gzip', ['Gzip', 'Gunzip']],
  ['brotli', ['BrotliCompress', 'BrotliDecompress']],
]);

function toBytes(chunk: unknown): ArrayBufferView | string {
  if (chunk === null) throw nullValues();
  const view = chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : chunk;
  if (typeof view === 'string') return view;
  if (ArrayBuffer.isView(view) && view.buffer instanceof ArrayBuffer) return view;
  throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/** The web reports bad data as a `TypeError`. */
function toWebError(error: (Error & { errno?: number; code?: string }) | null): Error | null {
  if (error?.errno === undefined) return error;
  return Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
}

function writableFor(stream: ZlibStream): WritableStream {
  let waiting: PromiseWithResolvers<void> | undefined;
  const wait = () => {
    waiting = Promise.withResolvers();
    return waiting.promise;
  };
  return new WritableStream({
    start(controller) {
      finished(stream, (error) => {
        if (!error) return waiting?.resolve();
        waiting?.reject(error);
        controller.error(error);
      });
    },
    write(chunk) {
      try {
        const hasRoom = stream.write(toBytes(chunk));
        if (!hasRoom) stream.once('drain', () => waiting!.resolve());
        return hasRoom ? undefined : wait();
      } catch (error) {
        stream.destroy(error);
        throw error;
      }
    },
    close() {
      stream.end((error?: Error) => error || waiting!.resolve());
      return wait();
    },
    abort: (reason) => void stream.destroy(reason),
  });
}

function open(format: unknown, direction: 0 | 1) {
  const name = FORMATS.get(`${format}`)?.[direction];
  if (!name)
    throw invalidArgValue('format', format, 'is not a valid enum value of type CompressionFormat');
  const zlib = load<typeof import('../../node/zlib.ts')>('../../node/zlib.ts').default;
  const stream = new (zlib[name] as ZlibClass)({ rejectGarbageAfterEnd: true });
  // Closing waits for the last output, so that it fails if the data was cut short.
  stream._final = Transform.prototype._final;
  const { destroy } = stream;
  stream.destroy = (error) => destroy.call(stream, toWebError(error as Error));
  return { readable: readableToWeb(stream), writable: writableFor(stream) };
}

function defineStream(name: string, direction: 0 | 1) {
  const { [name]: Class } = {
    [name]: class {
      #pair: ReturnType<typeof open>;

      constructor(format: unknown) {
        this.#pair = open(format, direction);
      }

      get readable() {
        return this.#pair.readable;
      }

      get writable() {
        return this.#pair.writable;
      }
    },
  };
  defineInterface(Class, ['readable', 'writable']);
  return Class;
}

export const CompressionStream = defineStream('CompressionStream', 0);
export const DecompressionStream = defineStream('DecompressionStream', 1);
