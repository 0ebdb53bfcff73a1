// `readable.tee`: two streams of the same chunks, at the pace of the faster one.
import type { Chunk } from '../streams/types.ts';
import { ByteSource } from './byte-source.ts';
import { ReadableStream } from './readable.ts';
import { sources } from './readers.ts';
import { RESOLVED } from './shared.ts';
import { NOT_READY, type ReadRequest, type Source } from './source.ts';

export function tee<Item>(source: Source): [ReadableStream<Item>, ReadableStream<Item>] {
  const lock = source.acquire();
  const isBytes = source instanceof ByteSource;
  const cancelled = Promise.withResolvers<void>();
  const reasons: unknown[] = [];
  let open = 2;
  let isReading = false;
  let readsAgain = false;

  function share(chunk: Chunk): void {
    readsAgain = false;
    // Each branch takes the memory of the bytes that it is given.
    const second = isBytes && branches[1].isOpen ? chunk.slice() : chunk;
    branches[0].enqueue(chunk);
    branches[1].enqueue(second);
    isReading = false;
    if (readsAgain) pull();
  }

  const request: ReadRequest = {
    // A microtask later, so that an error that is already on its way comes first.
    onChunk: (chunk) => void RESOLVED.then(() => share(chunk)),
    onClose() {
      isReading = false;
      for (const branch of branches) {
        try {
          branch.close();
          if (branch instanceof ByteSource && branch.makeOffer()) branch.respond(0);
        } catch (error) {
          branch.fail(error);
        }
      }
      if (open > 0) cancelled.resolve();
    },
    onError() {},
  };

  function pull(): void {
    readsAgain = isReading;
    if (isReading) return;
    isReading = true;
    const chunk = source.takeReady();
    if (chunk === NOT_READY) source.await(request);
    else request.onChunk(chunk);
  }

  function branch(index: number): ReadableStream<Item> {
    const cancel = (reason: unknown) => {
      reasons[index] = reason;
      if (--open === 0) cancelled.resolve(source.cancel(reasons));
      return cancelled.promise;
    };
    return new ReadableStream({ type: isBytes ? 'bytes' : undefined, pull, cancel });
  }

  const streams: [ReadableStream<Item>, ReadableStream<Item>] = [branch(0), branch(1)];
  const branches = streams.map((stream) => sources.of(stream)!);
  lock.closed.promise.catch((error) => {
    for (const each of branches) each.fail(error);
    if (open > 0) cancelled.resolve();
  });
  return streams;
}
