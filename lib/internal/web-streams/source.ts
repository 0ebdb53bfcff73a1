// The workings of a readable stream: its state, its reader's requests, and when to pull.
import { Queue } from '../queue.ts';
import type { Chunk } from '../streams/types.ts';
import {
  after,
  attempt,
  Gate,
  ignore,
  optionalMethod,
  type SizedQueue,
  wrongState,
} from './shared.ts';

/** Someone who waits for one chunk. */
export interface ReadRequest {
  onChunk(chunk: Chunk): void;
  /** A read into a view gets the view back. */
  onClose(view?: ArrayBufferView): void;
  onError(error: unknown): void;
}

/** The hold of one reader. */
export interface Lock {
  closed: Gate;
  readsIntoViews: boolean;
}

/** What `takeReady` gives when a read would have to wait. */
export const NOT_READY = Symbol('not ready');
const readerReleased = () => wrongState('Reader released');

export abstract class Source {
  state: 'readable' | 'closed' | 'errored' = 'readable';
  error: unknown;
  isDisturbed = false;
  lock: Lock | undefined;
  /** What the program's callbacks are given. */
  controller: object | undefined;
  queue: SizedQueue;
  protected requests: Queue<ReadRequest> | undefined;
  protected isClosing = false;
  #closed: Gate | undefined;
  #underlying: object | undefined;
  #pull: Callback | undefined;
  #cancel: Callback | undefined;
  #isPulling = true;
  #pullsAgain = true;

  constructor(underlying: object, queue: SizedQueue) {
    this.queue = queue;
    this.#underlying = underlying;
    this.#cancel = optionalMethod(underlying, 'cancel', 'source');
    this.#pull = optionalMethod(underlying, 'pull', 'source');
  }

  /** Nothing is pulled until `start` has settled, as though it were the first pull. */
  start(controller: object): void {
    this.controller = controller;
    const start = optionalMethod(this.#underlying!, 'start', 'source');
    after(start?.call(this.#underlying, controller), this.#pulled, this.fail);
  }

  get isOpen(): boolean {
    return this.state === 'readable' && !this.isClosing;
  }

  get desiredSize(): number | null {
    if (this.state === 'readable') return this.room;
    return this.state === 'closed' ? 0 : null;
  }

  get waiting(): number {
    return this.requests?.length ?? 0;
  }

  /** Settles when the stream closes or fails, whoever reads it. */
  get closed(): Gate {
    this.#closed ??= this.#gate();
    return this.#closed;
  }

  protected abstract get room(): number;
  protected abstract get isEmpty(): boolean;
  protected abstract dequeue(): Chunk;
  protected abstract discard(): void;
  abstract enqueue(chunk: Chunk): void;

  #gate(): Gate {
    const gate = new Gate();
    this.#report(gate);
    return gate;
  }

  #report(gate: Gate | undefined): void {
    if (this.state === 'closed') gate?.open();
    else if (this.state === 'errored') gate?.fail(this.error);
  }

  acquire(readsIntoViews = false): Lock {
    if (this.lock) throw wrongState('ReadableStream is locked');
    this.lock = { closed: this.#gate(), readsIntoViews };
    return this.lock;
  }

  release(): void {
    this.lock!.closed.failWith(readerReleased);
    this.lock = undefined;
    if (this.waiting > 0) this.#refuseRequests(wrongState('Releasing reader'));
  }

  takeReady(): Chunk {
    this.isDisturbed = true;
    if (this.state !== 'readable' || this.isEmpty) return NOT_READY;
    const chunk = this.dequeue();
    this.afterDequeue();
    return chunk;
  }

  protected afterDequeue(): void {
    if (this.isClosing && this.isEmpty) this.conclude();
    else this.pullIfWanted();
  }

  /** For a read that `takeReady` could not serve. */
  await(request: ReadRequest): void {
    if (this.state === 'closed') request.onClose();
    else if (this.state === 'errored') request.onError(this.error);
    else this.park(request);
  }

  protected park(request: ReadRequest): void {
    this.requests ??= new Queue();
    this.requests.push(request);
    this.pullIfWanted();
  }

  get isWanted(): boolean {
    return this.isOpen && (this.waiting > 0 || this.room > 0);
  }

  pullIfWanted(): void {
    if (!this.#pull || !this.isWanted) return;
    if (this.#isPulling) {
      this.#pullsAgain = true;
      return;
    }
    this.#isPulling = true;
    try {
      after(this.#pull.call(this.#underlying, this.controller), this.#pulled, this.fail);
    } catch (error) {
      Promise.reject(error).catch(this.fail);
    }
  }

  #pulled = (): void => {
    this.#isPulling = false;
    if (!this.#pullsAgain) return;
    this.#pullsAgain = false;
    this.pullIfWanted();
  };

  close(): void {
    if (!this.isOpen) return;
    if (this.isEmpty) this.conclude();
    else this.isClosing = true;
  }

  protected conclude(): void {
    this.#end('closed');
    // Reads into views stay until the source has answered with no bytes.
    if (!this.lock?.readsIntoViews) this.#endRequests();
  }

  fail = (error?: unknown): void => {
    if (this.state !== 'readable') return;
    this.discard();
    this.error = error;
    this.#end('errored');
    this.#refuseRequests(error);
  };

  cancel(reason: unknown): Promise<void> {
    this.isDisturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.error);
    const [cancel, underlying] = [this.#cancel, this.#underlying];
    this.#end('closed');
    this.#endRequests();
    this.discard();
    return attempt(cancel, underlying, reason).then(ignore);
  }

  #end(state: 'closed' | 'errored'): void {
    this.state = state;
    this.#underlying = this.#pull = this.#cancel = undefined;
    this.#report(this.lock?.closed);
    this.#report(this.#closed);
  }

  #endRequests(): void {
    while (this.waiting > 0) this.requests!.shift()!.onClose();
  }

  #refuseRequests(error: unknown): void {
    while (this.waiting > 0) this.requests!.shift()!.onError(error);
  }
}

/** A stream of any values. */
export class ValueSource extends Source {
  protected get room(): number {
    return this.queue.room;
  }

  protected get isEmpty(): boolean {
    return this.queue.length === 0;
  }

  protected dequeue(): Chunk {
    return this.queue.shift();
  }

  protected discard(): void {
    this.queue.clear();
  }

  enqueue(chunk: Chunk): void {
    if (!this.isOpen) return;
    if (this.waiting > 0) {
      this.requests!.shift()!.onChunk(chunk);
    } else {
      try {
        this.queue.push(chunk, this.queue.sizeOf(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfWanted();
  }
}
