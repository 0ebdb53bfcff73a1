// `ReadableStream`.
import { codedError, invalidArgValue, invalidThis } from '../errors.ts';
import { FAIL, IS_DISTURBED, IS_ERRORED, IS_READABLE, WHEN_CLOSED } from '../streams/status.ts';
import type { Chunk as AnyChunk } from '../streams/types.ts';
import { defineInterface, showProperties } from '../web-interface.ts';
import { ByteSource } from './byte-source.ts';
import { ReadableByteStreamController, ReadableStreamDefaultController } from './controllers.ts';
import type { PipeOptions } from './pipe.ts';
import {
  ChunkIterator,
  ReadableStreamBYOBReader,
  ReadableStreamDefaultReader,
  sourceOf,
  sources,
} from './readers.ts';
import {
  ignore,
  isObject,
  PERMIT,
  type QueuingStrategy,
  SizedQueue,
  toDictionary,
  wrongState,
} from './shared.ts';
import { type Source, ValueSource } from './source.ts';

type Controller = ReadableStreamDefaultController &
  Partial<Pick<ReadableByteStreamController, 'byobRequest'>>;

interface UnderlyingSource<Given = Controller> {
  type?: 'bytes';
  autoAllocateChunkSize?: number;
  start?(controller: Given): unknown;
  pull?(controller: Given): unknown;
  cancel?(reason: unknown): unknown;
}

const pipes = () => load<typeof import('./pipe.ts')>('./pipe.ts');

function byteSourceFor(underlying: UnderlyingSource<never>, strategy: QueuingStrategy | undefined) {
  const queue = new SizedQueue(strategy, 0);
  if (queue.measure)
    throw invalidArgValue('strategy.size', queue.measure, 'is invalid', RangeError);
  const given = underlying.autoAllocateChunkSize;
  const size = given === undefined ? undefined : Math.trunc(given);
  if (size !== undefined && !(size > 0 && size < Infinity)) {
    throw invalidArgValue('source.autoAllocateChunkSize', given);
  }
  return new ByteSource(underlying, queue, size);
}

function iteratorOf(iterable: AnyChunk): AsyncIterator<unknown> {
  const isAsync = iterable?.[Symbol.asyncIterator] != null;
  const open = iterable?.[isAsync ? Symbol.asyncIterator : Symbol.iterator];
  if (typeof open !== 'function') {
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${String(iterable)} must be iterable`);
  }
  const iterator = open.call(iterable);
  if (!isObject(iterator)) throw wrongState('The iterator method must return an object');
  return isAsync ? (iterator as AsyncIterator<unknown>) : awaiting(iterator as Iterator<unknown>);
}

async function* awaiting(iterator: Iterator<unknown>): AsyncIterator<unknown> {
  yield* { [Symbol.iterator]: () => iterator };
}

async function stepOf(answer: unknown): Promise<IteratorResult<unknown>> {
  const step = await answer;
  if (isObject(step)) return step as IteratorResult<unknown>;
  throw wrongState('The iterator must answer with an object');
}

export class ReadableStream<Chunk = unknown> {
  #source: Source;
  declare [Symbol.asyncIterator]: () => AsyncIterableIterator<Chunk>;

  static {
    sources.of = (stream) => (isObject(stream) && #source in stream ? stream.#source : undefined);
  }

  constructor(source?: UnderlyingSource, strategy?: QueuingStrategy);
  constructor(source: UnderlyingSource<ReadableByteStreamController>, strategy?: QueuingStrategy);
  constructor(
    given: UnderlyingSource<never> = {},
    strategy: QueuingStrategy | undefined = undefined,
  ) {
    if (given === null) throw invalidArgValue('source', given);
    const underlying = toDictionary(given, 'source');
    const { type } = underlying;
    if (type === undefined) {
      this.#source = new ValueSource(underlying, new SizedQueue(strategy, 1));
      this.#source.start(new ReadableStreamDefaultController(PERMIT, this.#source));
    } else if (`${type}` === 'bytes') {
      const source = byteSourceFor(underlying, strategy);
      this.#source = source;
      source.start(new ReadableByteStreamController(PERMIT, source));
    } else {
      throw invalidArgValue('source.type', type);
    }
  }

  static from(iterable: unknown): ReadableStream {
    const iterator = iteratorOf(iterable);
    const stream: ReadableStream = new ReadableStream(
      {
        async pull() {
          const { done, value } = await stepOf(iterator.next());
          if (done) stream.#source.close();
          else stream.#source.enqueue(value);
        },
        async cancel(reason: unknown) {
          if (iterator.return != null) await stepOf(iterator.return(reason));
        },
      },
      { highWaterMark: 0 },
    );
    return stream;
  }

  get locked(): boolean {
    return checked(this).lock !== undefined;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    const source = sources.of(this);
    if (source && !source.lock) return source.cancel(reason);
    return Promise.reject(
      source ? wrongState('ReadableStream is locked') : invalidThis('ReadableStream'),
    );
  }

  getReader(): ReadableStreamDefaultReader;
  getReader(options: { mode: 'byob' }): ReadableStreamBYOBReader;
  getReader(options: { mode?: string } | undefined = undefined) {
    checked(this);
    const { mode } = toDictionary(options, 'options');
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` === 'byob') return new ReadableStreamBYOBReader(this);
    throw invalidArgValue('options.mode', mode);
  }

  pipeThrough(pair: { readable: ReadableStream; writable: unknown }, options: PipeOptions = {}) {
    const source = checked(this);
    const readable = pair?.readable;
    sourceOf(readable, 'transform.readable');
    pipes().pipe(source, pair.writable, 'transform.writable', options).catch(ignore);
    return readable;
  }

  pipeTo(destination: unknown, options: PipeOptions = {}): Promise<void> {
    try {
      return pipes().pipe(checked(this), destination, 'destination', options);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  tee(): [ReadableStream<Chunk>, ReadableStream<Chunk>] {
    return load<typeof import('./tee.ts')>('./tee.ts').tee<Chunk>(checked(this));
  }

  values(
    options: { preventCancel?: boolean } | undefined = undefined,
  ): AsyncIterableIterator<Chunk> {
    const { preventCancel } = toDictionary(options, 'options');
    return new ChunkIterator(checked(this), !preventCancel) as never;
  }

  get [IS_DISTURBED](): boolean {
    return this.#source.isDisturbed;
  }

  get [IS_ERRORED](): boolean {
    return this.#source.state === 'errored';
  }

  get [IS_READABLE](): boolean {
    return this.#source.state === 'readable';
  }

  get [WHEN_CLOSED]() {
    return this.#source.closed;
  }

  [FAIL](error: unknown): void {
    this.#source.fail(error);
  }
}

function checked(stream: unknown): Source {
  const source = sources.of(stream);
  if (!source) throw invalidThis('ReadableStream');
  return source;
}

Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});
defineInterface(ReadableStream);
showProperties(ReadableStream, (stream) => {
  const source = checked(stream);
  return { locked: !!source.lock, state: source.state, supportsBYOB: source instanceof ByteSource };
});
