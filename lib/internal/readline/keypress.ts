// `readline.emitKeypressEvents`.
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { createDecoder } from '../streams/state.ts';
import type { AnyStream } from '../streams/types.ts';
import { ESCAPE, isUnfinished, keyFor } from './keys.ts';

/** How long a lone escape character waits for the rest of a sequence, in milliseconds. */
export const ESCAPE_TIMEOUT = 500;
const decoded = new WeakSet<object>();

interface Reader {
  escapeCodeTimeout?: number;
  /** False while more of the same chunk is to come, so that a pasted tab does not complete. */
  isCompletionEnabled?: boolean;
}

export function emitKeypressEvents(stream: AnyStream, reader: Reader = {}): void {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = createDecoder('utf8');
  let pending = '';
  let timer: unknown;

  function emitPending(): void {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === ESCAPE ? undefined : sequence, keyFor(sequence));
  }

  function onData(chunk: Uint8Array | string): void {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData).on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(chunk)];
    if (characters.length > 0) clearTimeout(timer);
    characters.forEach((character, index) => {
      reader.isCompletionEnabled = index === characters.length - 1;
      pending += character;
      if (!isUnfinished(pending)) emitPending();
    });
    if (characters.at(-1) === ESCAPE && pending) {
      timer = setTimeout(emitPending, reader.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
    }
  }

  function onNewListener(name: string): void {
    if (name === 'keypress') stream.on('data', onData).removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}
