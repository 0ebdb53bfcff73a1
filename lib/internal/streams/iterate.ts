// `for await` over a readable stream. It is written out, since a generator would cost several
// promises for each chunk.
import { AsyncIteratorPrototype } from '../events/awaiting.ts';
import { Queue } from '../queue.ts';
import { destroyAny } from './destroy.ts';
import { finished } from './finished.ts';
import { Readable } from './readable.ts';
import type { AnyStream, Chunk } from './types.ts';

type Step = IteratorResult<Chunk>;
const RESOLVED = Promise.resolve();

class ChunkIterator {
  #destroysOnReturn: boolean;
  #unwatch: (() => void) | undefined;
  /** Undefined while the stream lasts, then null or its error. */
  #outcome: unknown;
  #isClosed = false;
  /** The calls that have no answer yet, oldest first. */
  #requests = new Queue<{ answer(): Step | undefined; reply: PromiseWithResolvers<Step> }>();
  #isAsleep = false;
  stream: Readable;

  constructor(stream: Readable, destroysOnReturn: boolean) {
    this.stream = stream;
    this.#destroysOnReturn = destroysOnReturn;
  }

  next(): Promise<Step> {
    if (this.#requests.length > 0) return this.#enqueue(this.#step);
    try {
      const step = this.#step();
      if (step) return Promise.resolve(step);
    } catch (error) {
      return Promise.reject(error);
    }
    this.#isAsleep = true;
    return this.#enqueue(this.#step);
  }

  return(value?: unknown): Promise<Step> {
    return this.#conclude(() => {
      this.#close(undefined);
      return { value, done: true };
    });
  }

  throw(error: unknown): Promise<Step> {
    return this.#conclude(() => {
      this.#close(error);
      throw error;
    });
  }

  #conclude(answer: () => Step): Promise<Step> {
    const promise = this.#enqueue(answer);
    if (this.#requests.length === 1) this.#serve();
    return promise;
  }

  #enqueue(answer: () => Step | undefined): Promise<Step> {
    const reply = Promise.withResolvers<Step>();
    this.#requests.push({ answer, reply });
    return reply.promise;
  }

  /** Undefined if there is nothing to say yet. */
  #step(): Step | undefined {
    if (this.#isClosed) return { value: undefined, done: true };
    const { stream } = this;
    if (!this.#unwatch) this.#watch();
    const value = stream.destroyed ? null : stream.read();
    if (value !== null) return { value, done: false };
    const outcome = this.#outcome;
    if (outcome === undefined) return undefined;
    this.#close(outcome);
    if (outcome) throw outcome;
    return { value: undefined, done: true };
  }

  #watch(): void {
    const { stream } = this;
    const serve = () => this.#serve();
    const wake = () => {
      if (this.#isAsleep) RESOLVED.then(serve);
      this.#isAsleep = false;
    };
    stream.on('readable', wake);
    const stop = finished(stream, { writable: false }, (error) => {
      this.#outcome = error || null;
      wake();
    });
    // Assigned straight to a property, V8 would put it in the old generation, with the stream.
    const unwatch = () => {
      stream.off('readable', wake);
      stop();
    };
    this.#unwatch = unwatch;
  }

  #serve(): void {
    while (this.#requests.length > 0) {
      const { answer, reply } = this.#requests.at(0);
      try {
        const step = answer.call(this);
        if (!step) {
          this.#isAsleep = true;
          return;
        }
        reply.resolve(step);
      } catch (error) {
        reply.reject(error);
      }
      this.#requests.shift();
    }
  }

  /** `error` is undefined if the loop left early, and null if the stream ended well. */
  #close(error: unknown): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (!this.#unwatch) return;
    const outcome = error ?? this.#outcome;
    const { stream } = this;
    const mayDestroy = outcome === undefined || stream._readableState.autoDestroy;
    if ((outcome || this.#destroysOnReturn) && mayDestroy) destroyAny(stream, null);
    else this.#unwatch();
  }
}
Object.setPrototypeOf(ChunkIterator.prototype, AsyncIteratorPrototype);

export function iterate(stream: AnyStream, destroysOnReturn: boolean) {
  const isModern = typeof stream.read === 'function';
  const readable = isModern ? stream : Readable.wrap(stream, { objectMode: true });
  return new ChunkIterator(readable, destroysOnReturn) as unknown as AsyncIterableIterator<Chunk>;
}
