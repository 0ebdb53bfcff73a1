// `WritableStream`, with its writer and its controller.
import { invalidArgType, invalidArgValue, invalidThis } from '../errors.ts';
import { FAIL, IS_ERRORED, IS_WRITABLE, WHEN_CLOSED } from '../streams/status.ts';
import type { Chunk } from '../streams/types.ts';
import { defineInterface, showProperties } from '../web-interface.ts';
import {
  isObject,
  PERMIT,
  type QueuingStrategy,
  requirePermit,
  SizedQueue,
  toDictionary,
  wrongState,
} from './shared.ts';
import { Sink, type WriteLock } from './sink.ts';

interface UnderlyingSink<Item = Chunk> {
  type?: undefined;
  start?(controller: WritableStreamDefaultController): unknown;
  write?(chunk: Item, controller: WritableStreamDefaultController): unknown;
  close?(): unknown;
  abort?(reason: unknown): unknown;
}

let findSink: (stream: unknown) => Sink | undefined;

export function sinkOf(stream: unknown, name: string): Sink {
  const sink = findSink(stream);
  if (!sink) throw invalidArgType(name, 'WritableStream', stream);
  return sink;
}

function checked(stream: unknown): Sink {
  const sink = findSink(stream);
  if (!sink) throw invalidThis('WritableStream');
  return sink;
}

function ifUnlocked(stream: unknown, action: (sink: Sink) => Promise<void>): Promise<void> {
  const sink = findSink(stream);
  if (sink && !sink.lock) return action(sink);
  return Promise.reject(
    sink ? wrongState('WritableStream is locked') : invalidThis('WritableStream'),
  );
}

export class WritableStream<Item = Chunk> {
  #sink: Sink;

  static {
    findSink = (stream) => (isObject(stream) && #sink in stream ? stream.#sink : undefined);
  }

  constructor(given: UnderlyingSink<Item> = {}, strategy: QueuingStrategy | undefined = undefined) {
    if (given === null) throw invalidArgValue('sink', given);
    const underlying = toDictionary(given, 'sink');
    const { type } = underlying;
    if (type !== undefined) throw invalidArgValue('type', type, 'is invalid', RangeError);
    this.#sink = new Sink(underlying, new SizedQueue(strategy, 1));
    this.#sink.start(new WritableStreamDefaultController(PERMIT, this.#sink));
  }

  get locked(): boolean {
    return checked(this).lock !== undefined;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return ifUnlocked(this, (sink) => sink.abort(reason));
  }

  close(): Promise<void> {
    return ifUnlocked(this, (sink) => sink.close());
  }

  getWriter(): WritableStreamDefaultWriter {
    checked(this);
    return new WritableStreamDefaultWriter(this);
  }

  get [IS_ERRORED](): boolean {
    return this.#sink.state === 'errored';
  }

  get [IS_WRITABLE](): boolean {
    return this.#sink.state === 'writable';
  }

  get [WHEN_CLOSED]() {
    return this.#sink.closed;
  }

  [FAIL](error: unknown): void {
    this.#sink.fail(error);
  }
}

const unbound = () => wrongState('Writer is not bound to a WritableStream');

export class WritableStreamDefaultWriter {
  #sink: Sink | undefined;
  #lock: WriteLock;

  constructor(stream: unknown) {
    this.#sink = sinkOf(stream, 'stream');
    this.#lock = this.#sink.acquire();
  }

  get closed(): Promise<void> {
    return this.#lock.closed.promise;
  }

  get desiredSize(): number | null {
    if (!this.#sink) throw unbound();
    return this.#sink.desiredSize;
  }

  get ready(): Promise<void> {
    return this.#lock.ready.promise;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return this.#sink?.abort(reason) ?? Promise.reject(unbound());
  }

  close(): Promise<void> {
    return this.#sink?.close() ?? Promise.reject(unbound());
  }

  releaseLock(): void {
    this.#sink?.release();
    this.#sink = undefined;
  }

  write(chunk: Chunk = undefined): Promise<void> {
    if (!this.#sink) return Promise.reject(unbound());
    const reply = Promise.withResolvers<void>();
    this.#sink.write(chunk, reply);
    return reply.promise;
  }
}

export class WritableStreamDefaultController {
  #sink: Sink;

  constructor(permit: unknown = undefined, sink?: Sink) {
    requirePermit(permit);
    this.#sink = sink!;
  }

  get signal() {
    return this.#sink.aborter.signal;
  }

  error(reason: unknown = undefined): void {
    this.#sink.fail(reason);
  }
}

defineInterface(WritableStream);
showProperties(WritableStream, (stream) => {
  const { lock, state } = checked(stream);
  return { locked: lock !== undefined, state };
});
defineInterface(WritableStreamDefaultWriter, []);
defineInterface(WritableStreamDefaultController, []);
