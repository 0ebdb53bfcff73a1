// `Readable.fromWeb`, `Writable.fromWeb` and `Duplex.fromWeb`.

import { Buffer } from '../buffer/buffer.ts';
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { Duplex } from '../streams/duplex.ts';
import { prematureClose } from '../streams/errors.ts';
import { Readable } from '../streams/readable.ts';
import type { AnyStream, DuplexOptions, WriteCallback } from '../streams/types.ts';
import { Writable } from '../streams/writable.ts';
import { validateBoolean, validateObject } from '../validate.ts';
import { ReadableStream, WritableStream } from './core.ts';

/** One side of a Node stream, over a web stream. */
interface Side {
  methods: DuplexOptions;
  /** Starts to pass the web stream's closing on. */
  watch(stream: AnyStream): void;
  /** Nothing if the web stream is closed already. */
  shut(error: Error | null): Promise<unknown> | undefined;
}

/** A callback that throws must fail the stream, and not reject a promise that nobody holds. */
function callBack(stream: AnyStream, promise: Promise<unknown>, callback: WriteCallback): void {
  const call = (error?: unknown) => {
    try {
      callback(error);
    } catch (thrown) {
      nextTick(() => stream.destroy(thrown));
    }
  };
  promise.then(() => call(), call);
}

function readingSide(source: unknown, name: string): () => Side {
  if (!(source instanceof ReadableStream)) throw invalidArgType(name, 'ReadableStream', source);
  return () => {
    const reader = source.getReader();
    let isClosed = false;
    return {
      methods: {
        read(this: Readable) {
          reader.read().then(
            ({ value, done }) => this.push(done ? null : value),
            (error) => this.destroy(error),
          );
        },
      },
      watch(stream) {
        reader.closed.then(
          () => {
            isClosed = true;
          },
          (error) => {
            isClosed = true;
            stream.destroy(error);
          },
        );
      },
      shut: (error) => (isClosed ? undefined : reader.cancel(error)),
    };
  };
}

function writingSide(sink: unknown, name: string): () => Side {
  if (!(sink instanceof WritableStream)) throw invalidArgType(name, 'WritableStream', sink);
  return () => {
    const writer = sink.getWriter();
    let isClosed = false;
    return {
      methods: {
        write(chunk, _encoding, callback) {
          callBack(
            this,
            writer.ready.then(() => writer.write(chunk)),
            callback,
          );
        },
        writev(chunks, callback) {
          const writeAll = () => Promise.all(chunks.map(({ chunk }) => writer.write(chunk)));
          callBack(this, writer.ready.then(writeAll), callback);
        },
        final(callback) {
          if (!isClosed) callBack(this, writer.close(), callback);
        },
      },
      watch(stream) {
        const closed = (error: unknown) => {
          isClosed = true;
          if (error || !stream.writableEnded) stream.destroy(error ?? prematureClose());
        };
        writer.closed.then(closed, closed);
      },
      shut(error) {
        if (isClosed) return undefined;
        return error ? writer.abort(error) : writer.close();
      },
    };
  };
}

/** No web stream is locked until every argument has been checked. */
function adapt<Kind>(
  Class: new (options: DuplexOptions) => Kind,
  openers: (() => Side)[],
  options: DuplexOptions,
): Kind {
  validateObject(options, 'options');
  const { highWaterMark, encoding, signal, allowHalfOpen = false } = options;
  const { objectMode = false, decodeStrings = true } = options;
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) {
    throw invalidArgValue('options.encoding', encoding);
  }
  const sides = openers.map((open) => open());
  const stream = new Class({
    ...{ highWaterMark, encoding, signal, allowHalfOpen, objectMode, decodeStrings },
    ...Object.assign({}, ...sides.map((side) => side.methods)),
    destroy(error, callback) {
      const shutting = sides.map((side) => side.shut(error)).filter(Boolean);
      if (shutting.length === 0) callback(error);
      else callBack(this, Promise.all(shutting), (second) => callback(error ?? second));
    },
  });
  for (const side of sides) side.watch(stream);
  return stream;
}

export function readableFromWeb(source: unknown, options: DuplexOptions = {}): Readable {
  return adapt(Readable, [readingSide(source, 'readableStream')], options);
}

export function writableFromWeb(sink: unknown, options: DuplexOptions = {}): Writable {
  return adapt(Writable, [writingSide(sink, 'writableStream')], options);
}

export function duplexFromWeb(pair: unknown = {}, options: DuplexOptions = {}): Duplex {
  validateObject(pair, 'pair');
  const { readable, writable } = pair as Record<string, unknown>;
  const sides = [readingSide(readable, 'pair.readable'), writingSide(writable, 'pair.writable')];
  return adapt(Duplex, sides, options);
}
