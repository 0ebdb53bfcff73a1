// `TransformStream`: a writable and a readable stream, with the program's function between them.
import { invalidArgValue } from '../errors.ts';
import type { Chunk } from '../streams/types.ts';
import { defineInterface } from '../web-interface.ts';
import { ReadableStream } from './readable.ts';
import { sources } from './readers.ts';
import {
  attempt,
  isObject,
  optionalMethod,
  PERMIT,
  type QueuingStrategy,
  requirePermit,
  toDictionary,
  wrongState,
} from './shared.ts';
import type { Sink } from './sink.ts';
import type { Source } from './source.ts';
import { sinkOf, WritableStream } from './writable.ts';

interface Transformer<Input> {
  readableType?: undefined;
  writableType?: undefined;
  start?(controller: TransformStreamDefaultController): unknown;
  transform?(chunk: Input, controller: TransformStreamDefaultController): unknown;
  flush?(controller: TransformStreamDefaultController): unknown;
  cancel?(reason: unknown): unknown;
}

/** The underlying sink of one side and the underlying source of the other. */
class Junction {
  source!: Source;
  sink!: Sink;
  controller = new TransformStreamDefaultController(PERMIT, this);
  #transformer: object;
  #transform: Callback | undefined;
  #flush: Callback | undefined;
  #cancel: Callback | undefined;
  /** The readable side wants nothing now. */
  #isBlocked = true;
  /** Lets the write that waits for the readable side go on. */
  #unblocked: (() => void) | undefined;
  /** The one flush or cancel, whichever side asked first. */
  #ending: Promise<void> | undefined;

  constructor(transformer: object) {
    this.#transformer = transformer;
    this.#cancel = optionalMethod(transformer, 'cancel', 'transformer');
    this.#flush = optionalMethod(transformer, 'flush', 'transformer');
    this.#transform = optionalMethod(transformer, 'transform', 'transformer');
  }

  write(chunk: Chunk): unknown {
    if (!this.#isBlocked) return this.#convert(chunk);
    return new Promise<void>((resolve) => {
      this.#unblocked = resolve;
    }).then(() => {
      if (this.sink.state === 'erroring') throw this.sink.error;
      return this.#convert(chunk);
    });
  }

  #convert(chunk: Chunk): unknown {
    if (this.#ending) return this.#ending.then(() => Promise.reject(this.sink.error));
    try {
      if (!this.#transform) return this.enqueue(chunk);
      const result = this.#transform.call(this.#transformer, chunk, this.controller);
      return isObject(result)
        ? Promise.resolve(result).catch((error) => this.#throw(error))
        : undefined;
    } catch (error) {
      return this.#throw(error);
    }
  }

  #throw(error: unknown): never {
    this.fail(error);
    throw error;
  }

  enqueue(chunk: Chunk): void {
    if (!this.source.isOpen) throw wrongState('Unable to enqueue');
    try {
      this.source.enqueue(chunk);
    } catch (error) {
      this.failSink(error);
      throw this.source.error;
    }
    if (!this.source.isWanted) this.#isBlocked = true;
  }

  unblock(): void {
    this.#isBlocked = false;
    this.#unblocked?.();
    this.#unblocked = undefined;
  }

  fail(error: unknown): void {
    this.source.fail(error);
    this.failSink(error);
  }

  failSink(error: unknown): void {
    this.sink.fail(error);
    this.unblock();
  }

  close(): Promise<void> {
    return this.#end(this.#flush, this.controller, this.source, () => this.source.close());
  }

  abort(reason: unknown): Promise<void> {
    return this.#end(this.#cancel, reason, this.source, () => this.source.fail(reason));
  }

  cancel(reason: unknown): Promise<void> {
    return this.#end(this.#cancel, reason, this.sink, () => this.failSink(reason));
  }

  /** Calls the transformer's `method`, then passes the end, or its failure, to the `other` side. */
  #end(method: Callback | undefined, argument: unknown, other: Source | Sink, pass: () => void) {
    if (this.#ending) return this.#ending;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    this.#ending = promise;
    attempt(method, this.#transformer, argument).then(
      () => {
        if (other.state === 'errored') return reject(other.error);
        pass();
        resolve();
      },
      (error) => {
        if (other === this.sink) this.failSink(error);
        else other.fail(error);
        reject(error);
      },
    );
    return promise;
  }
}

export class TransformStreamDefaultController {
  #junction: Junction;

  constructor(permit: unknown = undefined, junction?: Junction) {
    requirePermit(permit);
    this.#junction = junction!;
  }

  get desiredSize(): number | null {
    return this.#junction.source.desiredSize;
  }

  enqueue(chunk: Chunk = undefined): void {
    this.#junction.enqueue(chunk);
  }

  error(reason: unknown = undefined): void {
    this.#junction.fail(reason);
  }

  terminate(): void {
    this.#junction.source.close();
    this.#junction.failSink(wrongState('TransformStream has been terminated'));
  }
}

export class TransformStream<Input = Chunk, Output = unknown> {
  #readable: ReadableStream<Output>;
  #writable: WritableStream<Input>;

  constructor(
    given: Transformer<Input> = {},
    writableStrategy: QueuingStrategy | undefined = undefined,
    readableStrategy: QueuingStrategy | undefined = undefined,
  ) {
    const transformer = toDictionary(given, 'transformer');
    for (const key of ['readableType', 'writableType'] as const) {
      const type = transformer[key];
      if (type !== undefined)
        throw invalidArgValue(`transformer.${key}`, type, 'is invalid', RangeError);
    }
    const { highWaterMark = 0, size } = toDictionary(readableStrategy, 'readableStrategy');
    const junction = new Junction(transformer);
    const started = Promise.withResolvers();
    const start = () => started.promise;
    this.#writable = new WritableStream<Input>(
      {
        start,
        write: (chunk) => junction.write(chunk),
        close: () => junction.close(),
        abort: (reason) => junction.abort(reason),
      },
      writableStrategy,
    );
    this.#readable = new ReadableStream(
      {
        start,
        pull: () => junction.unblock(),
        cancel: (reason: unknown) => junction.cancel(reason),
      },
      { highWaterMark, size },
    );
    junction.sink = sinkOf(this.#writable, 'writable');
    junction.source = sources.of(this.#readable)!;
    started.resolve(
      optionalMethod(transformer, 'start', 'transformer')?.call(transformer, junction.controller),
    );
  }

  get readable(): ReadableStream<Output> {
    return this.#readable;
  }

  get writable(): WritableStream<Input> {
    return this.#writable;
  }
}

defineInterface(TransformStream, ['readable', 'writable']);
defineInterface(TransformStreamDefaultController, []);
