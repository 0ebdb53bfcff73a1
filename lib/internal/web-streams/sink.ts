// The workings of a writable stream: one write at a time, then a close or an abort.
import type { AbortController } from '../events/abort.ts';
import { Queue } from '../queue.ts';
import type { Chunk } from '../streams/types.ts';
import { after, attempt, Gate, optionalMethod, type SizedQueue, wrongState } from './shared.ts';

export interface Reply {
  resolve(): void;
  reject(error: unknown): void;
}

/** The hold of one writer. */
export interface WriteLock {
  ready: Gate;
  closed: Gate;
  /** Called when there is room again. */
  onRoom?(): void;
}

type Promised = PromiseWithResolvers<void>;
const writerReleased = () => wrongState('Writer has been released');

export class Sink {
  state: 'writable' | 'erroring' | 'errored' | 'closed' = 'writable';
  error: unknown;
  lock: WriteLock | undefined;
  isFull: boolean;
  #queue: SizedQueue;
  /** One for each chunk in the queue, the one being written included. */
  #replies = new Queue<Reply>();
  #closeReply: Promised | undefined;
  #abortRequest: { reply: Promised; reason: unknown; wasErroring: boolean } | undefined;
  /** The underlying sink is starting, writing or closing. */
  #isBusy = true;
  #closed: Gate | undefined;
  #aborter: AbortController | undefined;
  #controller: object | undefined;
  #underlying: object;
  #write: Callback | undefined;
  #close: Callback | undefined;
  #abort: Callback | undefined;

  constructor(underlying: object, queue: SizedQueue) {
    this.#underlying = underlying;
    this.#abort = optionalMethod(underlying, 'abort', 'sink');
    this.#close = optionalMethod(underlying, 'close', 'sink');
    this.#write = optionalMethod(underlying, 'write', 'sink');
    this.#queue = queue;
    this.isFull = queue.room <= 0;
  }

  start(controller: object): void {
    this.#controller = controller;
    const start = optionalMethod(this.#underlying, 'start', 'sink');
    after(
      start?.call(this.#underlying, controller),
      () => this.#proceed(),
      (error) => this.#giveUp(error),
    );
  }

  get isClosing(): boolean {
    return this.#closeReply !== undefined || this.state === 'closed';
  }

  get desiredSize(): number | null {
    if (this.state === 'writable') return this.#queue.room;
    return this.state === 'closed' ? 0 : null;
  }

  get aborter(): AbortController {
    this.#aborter ??= new (load<typeof import('../events/abort.ts')>(
      '../events/abort.ts',
    ).AbortController)();
    return this.#aborter;
  }

  /** Settles when the stream closes or fails, whoever writes to it. */
  get closed(): Gate {
    this.#closed ??= this.#reported(new Gate());
    return this.#closed;
  }

  #reported<Kind extends Gate | undefined>(gate: Kind): Kind {
    if (this.state === 'closed') gate?.open();
    else if (this.state === 'errored') gate?.fail(this.error);
    return gate;
  }

  #end(state: 'closed' | 'errored'): void {
    this.state = state;
    this.#reported(this.lock?.closed);
    this.#reported(this.#closed);
  }

  acquire(): WriteLock {
    if (this.lock) throw wrongState('WritableStream is locked');
    const ready = new Gate();
    if (this.state === 'erroring' || this.state === 'errored') ready.fail(this.error);
    else if (!this.isFull || this.isClosing) ready.open();
    this.lock = { ready, closed: this.#reported(new Gate()) };
    return this.lock;
  }

  release(): void {
    this.lock!.ready.failWith(writerReleased);
    this.lock!.closed.failWith(writerReleased);
    this.lock = undefined;
  }

  write(chunk: Chunk, reply: Reply): void {
    const { lock } = this;
    let size = 1;
    try {
      if (this.state === 'writable') size = this.#queue.sizeOf(chunk);
      // Measuring runs the program's code, which may have done anything.
      if (lock !== this.lock) {
        reply.reject(wrongState('Mismatched WritableStreams'));
        return;
      }
      if (this.state !== 'errored' && this.isClosing) {
        reply.reject(wrongState('WritableStream is closed'));
        return;
      }
      if (this.state !== 'writable') {
        reply.reject(this.error);
        return;
      }
      this.#queue.push(chunk, size);
    } catch (error) {
      this.fail(error);
      reply.reject(this.error);
      return;
    }
    this.#replies.push(reply);
    this.#updateRoom();
    if (!this.#isBusy) this.#proceed();
  }

  close(): Promise<void> {
    if (this.state === 'closed' || this.state === 'errored' || this.isClosing) {
      return Promise.reject(wrongState('WritableStream is closed'));
    }
    const reply = Promise.withResolvers<void>();
    this.#closeReply = reply;
    if (this.state === 'writable') this.lock?.ready.open();
    if (!this.#isBusy) this.#proceed();
    return reply.promise;
  }

  abort(reason: unknown): Promise<void> {
    const isOver = () => this.state === 'closed' || this.state === 'errored';
    if (!isOver()) this.aborter.abort(reason);
    if (isOver()) return Promise.resolve();
    if (this.#abortRequest) return this.#abortRequest.reply.promise;
    const reply = Promise.withResolvers<void>();
    this.#abortRequest = { reply, reason, wasErroring: this.state === 'erroring' };
    this.fail(reason);
    return reply.promise;
  }

  fail(error: unknown): void {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.error = error;
    this.lock?.ready.fail(error);
    if (!this.#isBusy) this.#proceed();
  }

  #updateRoom(): void {
    if (this.state !== 'writable' || this.#closeReply) return;
    const wasFull = this.isFull;
    this.isFull = this.#queue.room <= 0;
    if (this.isFull === wasFull) return;
    if (this.isFull) this.lock?.ready.shut();
    else this.lock?.ready.open();
  }

  /** Takes the next step, now that the underlying sink is free. */
  #proceed(): void {
    this.#isBusy = false;
    if (this.state === 'erroring') this.#finishFailing();
    else if (this.#queue.length > 0) this.#writeNext();
    else if (this.#closeReply) this.#closeNow(this.#closeReply);
  }

  #writeNext(): void {
    this.#isBusy = true;
    try {
      const result = this.#write?.call(this.#underlying, this.#queue.peek(), this.#controller);
      after(result, this.#written, this.#notWritten);
    } catch (error) {
      Promise.reject(error).catch(this.#notWritten);
    }
  }

  #written = (): void => {
    this.#replies.shift()!.resolve();
    this.#queue.shift();
    this.#updateRoom();
    this.#proceed();
    if (!this.isFull) this.lock?.onRoom?.();
  };

  #notWritten = (error: unknown): void => {
    this.#replies.shift()!.reject(error);
    this.#giveUp(error);
  };

  #giveUp(error: unknown): void {
    this.fail(error);
    this.#proceed();
  }

  #closeNow(reply: Promised): void {
    this.#isBusy = true;
    const settleAbort = (how: keyof Reply, error?: unknown) => {
      this.#abortRequest?.reply[how](error as never);
      this.#abortRequest = undefined;
    };
    attempt(this.#close, this.#underlying).then(
      () => {
        reply.resolve();
        settleAbort('resolve');
        this.error = undefined;
        this.#end('closed');
      },
      (error) => {
        reply.reject(error);
        settleAbort('reject', error);
        this.#giveUp(error);
      },
    );
  }

  #finishFailing(): void {
    const request = this.#abortRequest;
    this.#abortRequest = undefined;
    this.state = 'errored';
    this.#queue.clear();
    while (this.#replies.length > 0) this.#replies.shift()!.reject(this.error);
    const report = () => {
      this.#closeReply?.reject(this.error);
      this.#end('errored');
    };
    if (!request || request.wasErroring) {
      request?.reply.reject(this.error);
      report();
      return;
    }
    attempt(this.#abort, this.#underlying, request.reason).then(
      () => {
        request.reply.resolve();
        report();
      },
      (error) => {
        request.reply.reject(error);
        report();
      },
    );
  }
}
