// The classes of web streams, from the package, with what Node's streams need to ask of them.
import * as web from 'web-streams-polyfill';
import {
  FAIL,
  IS_DISTURBED,
  IS_ERRORED,
  IS_READABLE,
  IS_WRITABLE,
  WHEN_CLOSED,
} from '../streams/status.ts';
import { showProperties } from '../web-interface.ts';

export const {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} = web;
export type ReadableStream<Chunk = unknown> = web.ReadableStream<Chunk>;
export type WritableStream<Chunk = unknown> = web.WritableStream<Chunk>;

/** The package's own fields. */
interface Inner {
  _state: string;
  _storedError: unknown;
  _disturbed: boolean;
  _readableStreamController?: { error(reason: unknown): void };
  _writableStreamController?: { error(reason: unknown): void };
}

/** The package has no hook for this, so a stream that is watched gets a setter for its state. */
function watchClosing(stream: Inner): { promise: Promise<void> } {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let state: string;
  const set = (value: string) => {
    state = value;
    if (value === 'closed') resolve();
    // The error is stored just after the state.
    else if (value === 'errored') Promise.resolve().then(() => reject(stream._storedError));
  };
  set(stream._state);
  Object.defineProperty(stream, '_state', { get: () => state, set });
  Object.defineProperty(stream, WHEN_CLOSED, { value: { promise } });
  promise.catch(() => {});
  return { promise };
}

function defineGetters(prototype: object, getters: Record<symbol, (stream: Inner) => unknown>) {
  for (const key of Object.getOwnPropertySymbols(getters)) {
    Object.defineProperty(prototype, key, {
      configurable: true,
      get() {
        return getters[key](this);
      },
    });
  }
}

for (const Class of [ReadableStream, WritableStream]) {
  showProperties(Class, ['locked']);
  defineGetters(Class.prototype, {
    [IS_ERRORED]: (stream) => stream._state === 'errored',
    [WHEN_CLOSED]: watchClosing,
    [FAIL]: (stream) => (reason: unknown) =>
      (stream._readableStreamController ?? stream._writableStreamController)!.error(reason),
  });
}
defineGetters(ReadableStream.prototype, {
  [IS_READABLE]: (stream) => stream._state === 'readable',
  [IS_DISTURBED]: (stream) => stream._disturbed,
});
defineGetters(WritableStream.prototype, {
  [IS_WRITABLE]: (stream) => stream._state === 'writable',
});
showProperties(TransformStream, ['readable', 'writable']);
