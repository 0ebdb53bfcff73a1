// `readable.map`, `filter`, `reduce` and the other helpers that mirror those of iterators.
import { abortedBy, codedError, outOfRange, throwIfAborted } from '../errors.ts';
import { AbortController, AbortSignal } from '../events/abort.ts';
import { onAbort } from '../events/listeners.ts';
import { Queue } from '../queue.ts';
import {
  type Signal,
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateObject,
} from '../validate.ts';
import { addAbortSignal } from './abort.ts';
import { compose } from './duplex-from.ts';
import { whenFinished } from './finished.ts';
import { readableFrom } from './from.ts';
import type { Chunk, Duplex, Readable } from './types.ts';

interface Options {
  signal?: Signal;
  concurrency?: number;
  highWaterMark?: number;
}

/** What a mapping function returns to leave its chunk out. */
const SKIP = Symbol('skip');

function signalOf(options: Options | undefined): Signal | undefined {
  if (options != null) validateObject(options, 'options');
  const signal = options?.signal ?? undefined;
  validateAbortSignal(signal, 'options.signal');
  return signal;
}

/** A place where one side of `mapInOrder` sleeps until the other has news. */
class Doorbell {
  #ring: (() => void) | undefined;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#ring = resolve;
    });
  }

  ring(): void {
    this.#ring?.();
    this.#ring = undefined;
  }
}

/** Runs up to `concurrency` calls at once, and holds at most `capacity` of their results. */
async function* mapInOrder(
  source: Readable,
  fn: Callback,
  given: Signal | undefined,
  concurrency: number,
  capacity: number,
) {
  const signal = AbortSignal.any(given ? [given as AbortSignal] : []);
  const results = new Queue<Promise<unknown>>();
  const [hasRoom, hasResult] = [new Doorbell(), new Doorbell()];
  let running = 0;
  let isOver = false;
  let isExhausted = false;

  function add(result: Promise<unknown>): void {
    const settled = () => {
      running--;
      hasRoom.ring();
    };
    running++;
    result.then(settled, () => {
      isOver = true;
      settled();
    });
    results.push(result);
    hasResult.ring();
  }

  async function produce(): Promise<void> {
    try {
      for await (const chunk of source) {
        if (isOver) return;
        throwIfAborted(signal);
        add(Promise.resolve(fn(chunk, { signal })));
        while (!isOver && (running >= concurrency || results.length >= capacity))
          await hasRoom.wait();
      }
    } catch (error) {
      add(Promise.reject(error));
    } finally {
      isExhausted = true;
      hasResult.ring();
    }
  }

  produce();
  try {
    while (results.length > 0 || !isExhausted) {
      if (results.length === 0) {
        await hasResult.wait();
        continue;
      }
      const value = await results.at(0);
      throwIfAborted(signal);
      if (value !== SKIP) yield value;
      results.shift();
      hasRoom.ring();
    }
  } finally {
    isOver = true;
    hasRoom.ring();
  }
}

function mapped(source: Readable, fn: Callback, options?: Options): AsyncGenerator<Chunk> {
  validateFunction(fn, 'fn');
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const spare = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(concurrency, 'options.concurrency', 1);
  validateInteger(spare, 'options.highWaterMark', 0);
  return mapInOrder(source, fn, signal, concurrency, concurrency + spare);
}

/** The chunks for which `fn` gives `wanted`. */
function matching(source: Readable, fn: Callback, options: Options | undefined, wanted = true) {
  validateFunction(fn, 'fn');
  const keep = async (chunk: Chunk, extras: object) =>
    Boolean(await fn(chunk, extras)) === wanted ? chunk : SKIP;
  return mapped(source, keep, options);
}

async function isEmpty(chunks: AsyncIterable<Chunk>): Promise<boolean> {
  for await (const _ of chunks) return false;
  return true;
}

async function* slice(source: Readable, from: number, to: number, signal: Signal | undefined) {
  throwIfAborted(signal);
  let index = 0;
  for await (const chunk of source) {
    throwIfAborted(signal);
    if (index >= from && index < to) yield chunk;
    if (++index >= to) return;
  }
}

function toCount(value: unknown): number {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

async function* flatten(iterables: AsyncIterable<AsyncIterable<Chunk>>) {
  for await (const iterable of iterables) yield* iterable;
}

export const operators: Record<string, Callback> & ThisType<Readable> = {
  map(fn, options) {
    return readableFrom(mapped(this, fn, options));
  },

  filter(fn, options) {
    return readableFrom(matching(this, fn, options));
  },

  flatMap(fn, options) {
    return readableFrom(flatten(mapped(this, fn, options)));
  },

  drop(count, options) {
    return readableFrom(slice(this, toCount(count), Infinity, signalOf(options)));
  },

  take(count, options) {
    return readableFrom(slice(this, 0, toCount(count), signalOf(options)));
  },

  async some(fn, options) {
    return !(await isEmpty(matching(this, fn, options)));
  },

  async every(fn, options) {
    return isEmpty(matching(this, fn, options, false));
  },

  async find(fn, options) {
    for await (const chunk of matching(this, fn, options)) return chunk;
    return undefined;
  },

  async forEach(fn, options) {
    validateFunction(fn, 'fn');
    const visit = async (chunk: Chunk, extras: object) => {
      await fn(chunk, extras);
      return SKIP;
    };
    await isEmpty(mapped(this, visit, options));
  },

  async toArray(options) {
    const signal = signalOf(options);
    const chunks: Chunk[] = [];
    for await (const chunk of this) {
      throwIfAborted(signal);
      chunks.push(chunk);
    }
    return chunks;
  },

  async reduce(reducer, ...rest) {
    validateFunction(reducer, 'reducer');
    const signal = signalOf(rest[1]);
    if (signal?.aborted) {
      this.once('error', () => {});
      await whenFinished(this.destroy(abortedBy(signal)));
    }
    const controller = new AbortController();
    const leaveSignal = signal && onAbort(signal, () => controller.abort());
    let hasTotal = rest.length > 0;
    let total = rest[0];
    try {
      for await (const chunk of this) {
        throwIfAborted(signal);
        total = hasTotal ? await reducer(total, chunk, { signal: controller.signal }) : chunk;
        hasTotal = true;
      }
    } finally {
      leaveSignal?.();
      controller.abort();
    }
    if (hasTotal) return total;
    const message = 'Reduce of an empty stream requires an initial value';
    throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
  },
};

export function composeWith(source: Readable, stage: unknown, options?: Options): Duplex {
  const signal = signalOf(options);
  const composed = compose(source, stage);
  return signal ? addAbortSignal(signal, composed) : composed;
}
