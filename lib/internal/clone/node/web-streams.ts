// Transferred web streams. The copy works the original remotely, which stays locked until it ends.
import { createChannel, Endpoint } from '../../threads/endpoint.ts';
import { ReadableStream, TransformStream, WritableStream } from '../../web-streams/core.ts';
import { identity } from '../../worker/identity.ts';
import { cloning, type HostKind, type PortHandle } from '../kinds.ts';

type Request = [number: number, method: string, argument: unknown];
type Reply = [number: number, succeeded: boolean, outcome: unknown];
/** The index of the port to the original, and the thread that has the original. */
type Remote = [port: number, threadId: number];

/** Lets the other end call the methods of a reader or a writer. */
function serve(target: { releaseLock(): void }, handles: PortHandle[]): Remote {
  const [here, there] = createChannel();
  async function answer([number, method, argument]: Request): Promise<void> {
    try {
      const outcome = await Reflect.get(target, method).call(target, argument);
      if (method === 'read' ? outcome.done : method !== 'write') target.releaseLock();
      endpoint.post([number, true, outcome]);
    } catch (error) {
      endpoint.post([number, false, error]);
    }
  }
  const endpoint: Endpoint = new Endpoint(here, {
    message(request) {
      if (request === 'same thread') endpoint.setReferenced(false);
      // An error that cannot be cloned reaches the other end as a closed channel.
      else answer(request as Request).catch(() => endpoint.close());
    },
  });
  endpoint.setStarted(true);
  // A worker must stay for as long as another thread may use its stream.
  endpoint.setReferenced(identity.parent !== undefined);
  return [handles.push(there) - 1, identity.threadId];
}

class Client {
  #endpoint: Endpoint;
  #awaited = new Map<number, PromiseWithResolvers<unknown>>();
  #lastNumber = 0;

  constructor([port, threadId]: Remote, handles: PortHandle[]) {
    this.#endpoint = new Endpoint(handles[port], {
      message: (reply) => this.#settle(...(reply as Reply)),
      close: () => this.#abandon(),
    });
    this.#endpoint.setStarted(true);
    if (threadId === identity.threadId) this.#endpoint.post('same thread');
  }

  #settle(number: number, succeeded: boolean, outcome: unknown): void {
    this.#awaited.get(number)?.[succeeded ? 'resolve' : 'reject'](outcome);
    this.#awaited.delete(number);
    this.#endpoint.setReferenced(this.#awaited.size > 0);
    if (!succeeded) this.close();
  }

  #abandon(): void {
    for (const number of this.#awaited.keys()) {
      this.#settle(number, false, cloning.error('The transferred stream has lost its original'));
    }
  }

  async call(method: string, argument?: unknown): Promise<unknown> {
    const answer = Promise.withResolvers();
    this.#endpoint.post([++this.#lastNumber, method, argument]);
    this.#awaited.set(this.#lastNumber, answer);
    this.#endpoint.setReferenced(true);
    if (!this.#endpoint.isOpen) this.#abandon();
    return answer.promise;
  }

  async callLast(method: string, argument?: unknown): Promise<void> {
    await this.call(method, argument).finally(() => this.close());
  }

  close(): void {
    this.#endpoint.close();
  }
}

const objectionTo = (...streams: { locked: boolean }[]) =>
  streams.some((stream) => stream.locked) ? 'Cannot transfer a locked stream' : undefined;

export const readableKind = {
  is: (object) => object instanceof ReadableStream,
  transferred: true,
  objection: (stream) => objectionTo(stream),
  pack: (stream, handles) => serve(stream.getReader(), handles),
  unpack(remote, handles) {
    const reader = new Client(remote, handles);
    let cancelled = false;
    return new ReadableStream(
      {
        async pull(controller) {
          const { done, value } = (await reader.call('read')) as IteratorResult<unknown>;
          if (cancelled) return;
          if (!done) return controller.enqueue(value);
          controller.close();
          reader.close();
        },
        cancel(reason) {
          cancelled = true;
          return reader.callLast('cancel', reason);
        },
      },
      { highWaterMark: 0 },
    );
  },
} satisfies HostKind<ReadableStream, Remote>;

export const writableKind = {
  is: (object) => object instanceof WritableStream,
  transferred: true,
  objection: (stream) => objectionTo(stream),
  pack: (stream, handles) => serve(stream.getWriter(), handles),
  unpack(remote, handles) {
    const writer = new Client(remote, handles);
    return new WritableStream({
      write: (chunk) => writer.call('write', chunk) as Promise<void>,
      close: () => writer.callLast('close'),
      abort: (reason) => writer.callLast('abort', reason),
    });
  },
} satisfies HostKind<WritableStream, Remote>;

export const transformKind: HostKind<InstanceType<typeof TransformStream>, [Remote, Remote]> = {
  is: (object) => object instanceof TransformStream,
  transferred: true,
  objection: ({ readable, writable }) => objectionTo(readable, writable),
  pack: ({ readable, writable }, handles) => [
    readableKind.pack(readable, handles),
    writableKind.pack(writable, handles),
  ],
  unpack: ([readable, writable], handles) =>
    Object.defineProperties(new TransformStream(), {
      readable: { value: readableKind.unpack(readable, handles) },
      writable: { value: writableKind.unpack(writable, handles) },
    }),
};
