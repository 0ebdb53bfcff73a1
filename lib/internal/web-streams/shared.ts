// What readable, writable and transform streams have in common.
import { illegalConstructor, invalidArgType, invalidArgValue, invalidState } from '../errors.ts';
import { Queue } from '../queue.ts';
import type { Chunk } from '../streams/types.ts';
import { validateFunction } from '../validate.ts';

/** What the runtime passes to a constructor that programs may not call. */
export const PERMIT = Symbol('permit');
export const RESOLVED = Promise.resolve();
export const ignore = (): void => {};

export function requirePermit(permit: unknown): void {
  if (permit !== PERMIT) throw illegalConstructor();
}

export const wrongState = (problem: string, Base = TypeError) => invalidState(problem, Base);

export const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

export function toDictionary<Shape>(value: Shape | null | undefined, name: string): Partial<Shape> {
  if (value == null) return {};
  if (isObject(value)) return value;
  throw invalidArgType(name, 'Object', value);
}

export function optionalMethod(owner: object, key: string, name: string): Callback | undefined {
  const method = (owner as Record<string, unknown>)[key];
  if (method !== undefined) validateFunction(method, `${name}.${key}`);
  return method;
}

/** Goes on once what a callback returned has settled. A plain value costs one microtask. */
export function after(result: unknown, succeed: () => void, fail: (error: unknown) => void): void {
  if (isObject(result)) new Promise((resolve) => resolve(result)).then(succeed, fail);
  else RESOLVED.then(succeed);
}

/** The outcome of a callback that may be absent, may throw and may return a promise. */
export async function attempt(method: Callback | undefined, self: unknown, ...args: unknown[]) {
  return method?.apply(self, args);
}

/** A promise that is made only if someone asks for it, and whose rejection needs no handler. */
export class Gate {
  #isOpen = false;
  #failure: (() => unknown) | undefined;
  #made: PromiseWithResolvers<void> | undefined;

  get promise(): Promise<void> {
    if (!this.#made) {
      this.#made = Promise.withResolvers();
      this.#settle();
    }
    return this.#made.promise;
  }

  open(): void {
    if (this.#failure) return;
    this.#isOpen = true;
    this.#settle();
  }

  shut(): void {
    if (this.#isOpen || this.#failure) this.#made = undefined;
    this.#isOpen = false;
    this.#failure = undefined;
  }

  fail(reason: unknown): void {
    this.failWith(() => reason);
  }

  /** The error is made only if someone looks, which saves a stack trace for each released lock. */
  failWith(makeReason: () => unknown): void {
    this.shut();
    this.#failure = makeReason;
    this.#settle();
  }

  #settle(): void {
    if (!this.#made) return;
    if (this.#isOpen) this.#made.resolve();
    if (!this.#failure) return;
    this.#made.promise.catch(ignore);
    this.#made.reject(this.#failure());
  }
}

export interface QueuingStrategy {
  highWaterMark?: number;
  size?(chunk: Chunk): number;
}

/** Chunks with their sizes, and how much more is wanted. */
export class SizedQueue {
  #chunks: Queue<Chunk> | undefined;
  #sizes: Queue<number> | undefined;
  #total = 0;
  highWaterMark: number;
  measure: ((chunk: Chunk) => number) | undefined;

  constructor(strategy: QueuingStrategy | undefined, usualMark: number) {
    const given = toDictionary(strategy, 'strategy');
    const { highWaterMark = usualMark } = given;
    this.measure = optionalMethod(given, 'size', 'strategy') as typeof this.measure;
    this.highWaterMark = +highWaterMark;
    if (!(this.highWaterMark >= 0)) {
      throw invalidArgValue('strategy.highWaterMark', highWaterMark, 'is invalid', RangeError);
    }
  }

  get length(): number {
    return this.#chunks?.length ?? 0;
  }

  get room(): number {
    return this.highWaterMark - this.#total;
  }

  sizeOf(chunk: Chunk): number {
    const { measure } = this;
    return measure ? +measure(chunk) : 1;
  }

  push(chunk: Chunk, size: number): void {
    if (!(size >= 0 && size < Infinity))
      throw invalidArgValue('size', size, 'is invalid', RangeError);
    this.#chunks ??= new Queue();
    this.#chunks.push(chunk);
    this.#total += size;
    if (!this.measure) return;
    this.#sizes ??= new Queue();
    this.#sizes.push(size);
  }

  peek(): Chunk {
    return this.#chunks!.at(0);
  }

  shift(): Chunk {
    this.#total = Math.max(this.#total - (this.#sizes?.shift() ?? 1), 0);
    return this.#chunks!.shift();
  }

  clear(): void {
    this.#chunks = this.#sizes = undefined;
    this.#total = 0;
  }
}
