// `Duplex.from` and `stream.compose`: a duplex stream out of nearly anything.
import { invalidArgType, invalidArgValue, missingArgs, throwIfAborted } from '../errors.ts';
import { AbortController } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { bridge } from './bridge.ts';
import { Duplex } from './duplex.ts';
import { finished } from './finished.ts';
import { readableFrom } from './from.ts';
import { invalidReturnValue, pipeline } from './pipeline.ts';
import { Readable } from './readable.ts';
import {
  hasReadableSide,
  hasWritableSide,
  isIterable,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebStream,
  isWebTransform,
  isWebWritable,
  isWritable,
} from './status.ts';
import type { AnyStream, Chunk, DuplexOptions, WriteCallback } from './types.ts';
import { Writable } from './writable.ts';

const ACCEPTED = [
  ...['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable'],
  ...['Function', '{ readable, writable } pair', 'Promise'],
];

function fromPair(readable: AnyStream, writable: AnyStream): Duplex {
  const modern =
    readable && typeof readable.read !== 'function' ? Readable.wrap(readable) : readable;
  const output = isReadable(modern) ? modern : undefined;
  const input = isWritable(writable) ? writable : undefined;
  const { stream, settle } = bridge({ input, output });
  const ends = [input, output].filter(Boolean);
  let open = ends.length;
  for (const end of ends) finished(end, (error) => (--open === 0 || error) && settle(error));
  if (open === 0) nextTick(settle);
  return stream;
}

/** The chunks written to a stream, for a function to iterate over, and that stream's methods. */
function writtenChunks() {
  type Handover = { chunk?: Chunk; isEnd?: boolean; callback: WriteCallback };
  const controller = new AbortController();
  const { signal } = controller;
  let next = Promise.withResolvers<Handover>();
  let isAbandoned = false;

  async function* chunks() {
    try {
      for (;;) {
        const { chunk, isEnd, callback } = await next.promise;
        next = Promise.withResolvers();
        nextTick(callback);
        throwIfAborted(signal);
        if (isEnd) return;
        yield chunk;
      }
    } finally {
      isAbandoned = true;
    }
  }
  const handOver = (handover: Handover) =>
    isAbandoned ? handover.callback() : next.resolve(handover);
  const methods = {
    objectMode: true,
    write: (chunk, _encoding, callback) => handOver({ chunk, callback }),
    final: (callback) => handOver({ isEnd: true, callback }),
    destroy(error, callback) {
      controller.abort(error ?? undefined);
      next.resolve({ callback() {} });
      callback(error);
    },
  } satisfies DuplexOptions;
  return { chunks: chunks(), signal, methods };
}

function fromFunction(body: Callback, name: string): Duplex {
  const { chunks, signal, methods } = writtenChunks();
  const made: AnyStream = body(chunks, { signal });
  if (hasReadableSide(made) && hasWritableSide(made)) return made;
  if (isIterable(made)) {
    const stream = readableFrom(made, methods, Duplex) as Duplex;
    const closeIterator = stream._destroy;
    // The function may be waiting for a chunk, and cannot be closed until it has had an answer.
    stream._destroy = (error, callback) =>
      methods.destroy(error, () => closeIterator(error, callback));
    return stream;
  }
  if (typeof made?.then !== 'function') {
    throw invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, made);
  }
  const outcome: Promise<void> = made.then(
    (value: unknown) => {
      if (value != null) throw invalidReturnValue('nully', 'body', value);
    },
    (error: unknown) => void stream.destroy(error),
  );
  const stream = new Duplex({
    ...methods,
    readable: false,
    final: (callback) => {
      methods.final(() => {});
      outcome.then(
        () => nextTick(callback),
        (error) => nextTick(callback, error),
      );
    },
  });
  return stream;
}

function fromPromise(promise: PromiseLike<unknown>): Duplex {
  const stream = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value != null) stream.push(value);
      stream.push(null);
    },
    (error) => stream.destroy(error),
  );
  return stream;
}

export function duplexFrom(body: AnyStream, name: string): Duplex {
  const [reads, writes] = [hasReadableSide(body), hasWritableSide(body)];
  if (isNodeStream(body)) {
    if (body._readableState && typeof body.write === 'function') return body;
    return fromPair(reads ? body : undefined, writes ? body : undefined);
  }
  if (isWebReadable(body)) return fromPair(Readable.fromWeb(body), undefined);
  if (isWebWritable(body)) return fromPair(undefined, Writable.fromWeb(body));
  if (typeof body === 'function') return fromFunction(body, name);
  if (typeof body?.arrayBuffer === 'function' && typeof body.stream === 'function') {
    return fromPromise(body.arrayBuffer());
  }
  if (isIterable(body)) return readableFrom(body, { writable: false }, Duplex) as Duplex;
  if (isWebReadable(body?.readable) && isWebWritable(body.writable)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const adapt = (side: AnyStream) =>
      !side || isNodeStream(side) ? side : duplexFrom(side, name);
    return fromPair(adapt(body.readable), adapt(body.writable));
  }
  if (typeof body?.then === 'function') return fromPromise(body);
  throw invalidArgType(name, ACCEPTED, body);
}

const takesInput = (stage: AnyStream) =>
  isWritable(stage) || isWebWritable(stage) || isWebTransform(stage);
const givesOutput = (stage: AnyStream) =>
  isReadable(stage) || isWebReadable(stage) || isWebTransform(stage);

export function compose(...given: AnyStream[]): Duplex {
  if (given.length === 0) throw missingArgs('streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');
  const last = given.length - 1;
  // The two ends are written to and read from directly, so they must be Node's kind of stream.
  const stages = given.map((stage, index) => {
    if (index > 0 && index < last) return stage;
    if (isWebTransform(stage))
      return Duplex.fromWeb(stage, { objectMode: true, allowHalfOpen: true });
    return typeof stage === 'function' || isWebStream(stage) ? duplexFrom(stage, 'body') : stage;
  });
  stages.forEach((stage, index) => {
    if (!isNodeStream(stage) && !isWebStream(stage)) return;
    const refuse = (need: string) =>
      invalidArgValue(`streams[${index}]`, given[index], `must be ${need}`);
    if (index < last && !givesOutput(stage)) throw refuse('readable');
    if (index > 0 && !takesInput(stage)) throw refuse('writable');
  });
  const tail = pipeline(stages, (error: unknown) => settle(error));
  const { stream, settle } = bridge({
    input: takesInput(stages[0]) ? stages[0] : undefined,
    output: givesOutput(tail) ? tail : undefined,
    last: tail,
  });
  return stream;
}
