// `Readable.toWeb`, `Writable.toWeb` and `Duplex.toWeb`.
import { Buffer } from '../buffer/buffer.ts';
import { AbortError, invalidArgType } from '../errors.ts';
import { destroyAny } from '../streams/destroy.ts';
import { finished } from '../streams/finished.ts';
import { errorOf, isDestroyed, isReadable, isWritable } from '../streams/status.ts';
import type { AnyStream, Chunk } from '../streams/types.ts';
import { validateObject, validateOneOf } from '../validate.ts';
import { ReadableStream, WritableStream } from './core.ts';

interface ReadableOptions {
  strategy?: { highWaterMark?: number; size?(chunk: Chunk): number };
  type?: 'bytes';
}

/** Calls back once the stream is over. Errors that come later still are ignored. */
function whenOver(stream: AnyStream, options: object, callback: (error?: unknown) => void): void {
  const stop = finished(stream, options, (error) => {
    stop();
    stream.on('error', () => {});
    const wasCut = error?.code === 'ERR_STREAM_PREMATURE_CLOSE';
    callback(wasCut ? new AbortError(undefined, { cause: error }) : error);
  });
}

function strategyFor(objectMode: boolean, highWaterMark: number) {
  if (objectMode) return { highWaterMark };
  return { highWaterMark, size: (chunk: Chunk) => chunk?.byteLength ?? chunk?.length ?? 1 };
}

export function readableToWeb(source: AnyStream, options: ReadableOptions = {}): ReadableStream {
  if (typeof source?._readableState !== 'object') {
    throw invalidArgType('streamReadable', 'stream.Readable', source);
  }
  validateObject(options, 'options');
  const { type } = options;
  if (type !== undefined) validateOneOf(type, 'options.type', ['bytes', undefined]);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = source;
  const strategy = type
    ? { highWaterMark }
    : (options.strategy ?? strategyFor(objectMode, highWaterMark));
  let isCanceled = false;

  function start(controller: AnyStream): void {
    const conclude = (error?: unknown) => {
      if (isCanceled) return;
      if (error) return controller.error(error);
      controller.close();
      controller.byobRequest?.respond(0);
    };
    if (source.readableEnded) {
      conclude();
      return;
    }
    whenOver(source, { writable: false }, conclude);
    if (!isReadable(source)) return;
    source.pause();
    source.on('data', (chunk: Chunk) => {
      if (isCanceled) return;
      // A copy, since a Buffer may share its memory with others.
      controller.enqueue(Buffer.isBuffer(chunk) && !objectMode ? new Uint8Array(chunk) : chunk);
      if (controller.desiredSize <= 0) source.pause();
    });
  }

  function cancel(reason: unknown): void {
    isCanceled = true;
    destroyAny(source, reason);
  }
  return new ReadableStream(
    { type, start, pull: () => void source.resume(), cancel } as object,
    strategy,
  );
}

export function writableToWeb(sink: AnyStream): WritableStream {
  if (typeof sink?.write !== 'function' || typeof sink.on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', sink);
  }
  if (isDestroyed(sink) || !isWritable(sink)) {
    const error = errorOf(sink);
    const stream = new WritableStream({
      start: (controller) => void (error && controller.error(error)),
    });
    if (!error) stream.close();
    return stream;
  }
  let drained: PromiseWithResolvers<void> | undefined;
  let closed: PromiseWithResolvers<void> | undefined;
  const { writableObjectMode: objectMode } = sink;

  return new WritableStream(
    {
      start(controller) {
        sink.on('drain', () => drained?.resolve());
        whenOver(sink, { readable: false }, (error) => {
          if (!error && closed) return closed.resolve();
          const reason = error ?? new AbortError();
          (closed ?? drained)?.reject(reason);
          controller.error(reason);
        });
      },
      write(chunk: Chunk) {
        const data = !objectMode && chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : chunk;
        if (sink.write(data) || sink.writableNeedDrain === false) return undefined;
        drained = Promise.withResolvers();
        return drained.promise;
      },
      abort: (reason) => destroyAny(sink, reason),
      close() {
        closed = Promise.withResolvers();
        if (!sink.writableEnded) sink.end();
        return closed.promise;
      },
    },
    strategyFor(objectMode, sink.writableHighWaterMark),
  );
}

export function duplexToWeb(
  stream: AnyStream,
  options: { readableType?: 'bytes'; type?: 'bytes' } = {},
) {
  if (typeof stream?._writableState !== 'object' || typeof stream._readableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', stream);
  }
  validateObject(options, 'options');
  const writable = writableToWeb(stream);
  return {
    readable: readableToWeb(stream, { type: options.readableType ?? options.type }),
    writable,
  };
}
