// Destroying anything that a program passes as a stream.
import { AbortError } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import {
  IS_DESTROYED,
  isClientRequest,
  isDestroyed,
  isNodeStream,
  isReadable,
  isServerRequest,
  isWritable,
} from './status.ts';
import type { AnyStream } from './types.ts';

function emitErrorThenClose(stream: AnyStream, error: unknown): void {
  stream.emit('error', error);
  nextTick(() => stream.emit('close'));
}

/** Without a `reason`, a stream that was not done yet fails with an `AbortError`. */
export function destroyAny(stream: AnyStream, reason?: unknown): void {
  if (!stream || isDestroyed(stream)) return;
  const isDone = isNodeStream(stream) && !isReadable(stream) && !isWritable(stream);
  const error = reason || isDone ? reason : new AbortError();
  if (isServerRequest(stream)) {
    // The socket is spared, so that a response can still be sent.
    stream.socket = null;
    stream.destroy(error);
  } else if (isClientRequest(stream)) stream.abort();
  else if (isClientRequest(stream.req)) stream.req.abort();
  else if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else if (error) nextTick(emitErrorThenClose, stream, error);
  else nextTick(() => stream.emit('close'));
  if (!stream.destroyed) stream[IS_DESTROYED] = true;
}
