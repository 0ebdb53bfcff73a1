// Carries a native stream's bytes over a Duplex.
import { bufferOver } from '../buffer/allocate.ts';
import { codedError } from '../errors.ts';
import type { Wire } from '../http/wire.ts';
import type { SocketResource } from '../net/handle.ts';

type Feed = Handle<'Feed'>;

const native = binding<{
  open(socket: SocketResource, listener: (request: number, bytes: Uint8Array) => void): Feed;
  /** Without bytes, the end. */
  arrive(feed: Feed, bytes?: Uint8Array): void;
  finish(feed: Feed, failed: unknown): void;
}>('scriptStream');

// src/node/script_stream.cpp has the same list.
const [WRITE, END, RESUME] = [0, 1, 2];

export function carryOver(duplex: Wire, socket: SocketResource): void {
  const finish = (error: unknown) => native.finish(feed, error);
  const feed = native.open(socket, (request, bytes) => {
    if (request === WRITE) duplex.write(bufferOver(bytes), undefined, finish);
    else if (request === END) duplex.end(finish);
    else if (request === RESUME) duplex.resume();
    else duplex.pause();
  });
  duplex.on('data', (bytes: unknown) => {
    if (bytes instanceof Uint8Array) return native.arrive(feed, bytes);
    const message = 'Stream has StringDecoder set or is in objectMode';
    duplex.destroy(codedError(Error, 'ERR_STREAM_WRAP', message));
  });
  duplex.once('end', () => native.arrive(feed));
}
