// A worker's own standard streams, which lead to its parent.
import { Buffer } from '../buffer/buffer.ts';
import { standardSinks } from '../console/sink.ts';
import { identity, tellParent } from './identity.ts';
import type { Chunk, OutputName, ToWorker } from './protocol.ts';
import { detached, streams } from './streams.ts';

/** How much a stream sends before it waits for the parent to have read it. */
const WINDOW = 64 * 1024;

type Pending = { chunk: Chunk; encoding: string };

const outputs: { name: OutputName; stream: { writableBuffer: unknown[] } }[] = [];
const waitingWrites = new Map<OutputName, () => void>();
let input: { push(chunk: Chunk | null): boolean } | undefined;
let unreadInput: (Chunk | null)[] = [];
let awaitsInput = false;

const holdLoopIfWaiting = () =>
  identity.parent!.setReferenced(awaitsInput || waitingWrites.size > 0);

function send(name: OutputName, { chunk, encoding }: Pending, waits: boolean): void {
  const isText = typeof chunk === 'string';
  const data = isText && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk;
  tellParent({ type: name, chunk: detached(data), waits });
}

export function createOutput(name: OutputName): object {
  let sent = 0;
  const stream = new (streams().Writable)({
    decodeStrings: false,
    write(chunk: Chunk, encoding: string, done: () => void) {
      sent += chunk.length;
      send(name, { chunk, encoding }, sent >= WINDOW);
      if (sent < WINDOW) return done();
      sent = 0;
      waitingWrites.set(name, done);
      holdLoopIfWaiting();
    },
    final(done: () => void) {
      tellParent({ type: name, chunk: null, waits: false });
      done();
    },
  });
  outputs.push({ name, stream });
  standardSinks[name].stream = stream;
  return stream;
}

export function createInput(isConnected: boolean): object {
  input = new (streams().Readable)({
    read() {
      awaitsInput = true;
      holdLoopIfWaiting();
      tellParent({ type: 'wanted' });
    },
  });
  for (const chunk of isConnected ? unreadInput : [null]) input!.push(chunk);
  unreadInput = [];
  return input!;
}

export function hear(message: Exclude<ToWorker, { type: 'relayed' }>): void {
  if (message.type === 'wanted') {
    const done = waitingWrites.get(message.name);
    waitingWrites.delete(message.name);
    holdLoopIfWaiting();
    done?.();
  } else if (input) {
    awaitsInput = false;
    holdLoopIfWaiting();
    input.push(message.chunk);
  } else {
    unreadInput.push(message.chunk);
  }
}

/** Sends what the streams still hold, without running any of the program. */
export function flush(): void {
  for (const { name, stream } of outputs) {
    for (const pending of stream.writableBuffer) send(name, pending as Pending, false);
  }
}
