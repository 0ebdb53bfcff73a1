// `stream.addAbortSignal`.
import { abortedBy, invalidArgType } from '../errors.ts';
import { onAbort } from '../events/listeners.ts';
import { type Signal, validateAbortSignal } from '../validate.ts';
import { finished, notAStream } from './finished.ts';
import { FAIL, isNodeStream, isWebStream } from './status.ts';
import type { AnyStream } from './types.ts';

export function addAbortSignal(signal: Signal, stream: AnyStream): AnyStream {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  if (!isNodeStream(stream) && !isWebStream(stream)) throw notAStream(stream);
  const abort = () => stream[isNodeStream(stream) ? 'destroy' : FAIL](abortedBy(signal));
  if (signal.aborted) abort();
  else finished(stream, onAbort(signal, abort));
  return stream;
}
