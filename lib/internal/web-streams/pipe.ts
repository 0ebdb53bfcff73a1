// `pipeTo`. Chunks go from source to sink directly, with no promise for each.
import { onAbort } from '../events/listeners.ts';
import type { Chunk } from '../streams/types.ts';
import { type Signal, validateAbortSignal } from '../validate.ts';
import { ignore, RESOLVED, toDictionary, wrongState } from './shared.ts';
import { NOT_READY, type ReadRequest, type Source } from './source.ts';
import { sinkOf } from './writable.ts';

export interface PipeOptions {
  preventAbort?: boolean;
  preventCancel?: boolean;
  preventClose?: boolean;
  signal?: Signal;
}

type Failure = { error: unknown } | undefined;

/** Throws, rather than rejects, if the pipe cannot be made. */
export function pipe(source: Source, destination: unknown, name: string, options: PipeOptions) {
  const sink = sinkOf(destination, name);
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options, 'options');
  validateAbortSignal(signal, 'options.signal');
  if (source.lock) throw wrongState('The ReadableStream is locked');
  if (sink.lock) throw wrongState('The WritableStream is locked');
  const reader = source.acquire();
  const writer = sink.acquire();
  source.isDisturbed = true;

  const outcome = Promise.withResolvers<void>();
  let isStopping = false;
  let isReading = false;
  /** Chunks that have been read, and whose writes have not settled. */
  let unwritten = 0;
  let onWritten: (() => void) | undefined;
  let leaveSignal: (() => void) | undefined;

  const settled = () => {
    if (--unwritten === 0) onWritten?.();
  };
  const reply = { resolve: settled, reject: settled };

  let arrived: Chunk;
  function writeArrived(): void {
    const chunk = arrived;
    arrived = undefined;
    isReading = false;
    if (sink.lock === writer) sink.write(chunk, reply);
    pump();
  }
  const request: ReadRequest = {
    onChunk(chunk) {
      arrived = chunk;
      unwritten++;
      // The sink must not run inside the source's call to `enqueue`.
      RESOLVED.then(writeArrived);
    },
    onClose: ignore,
    onError: ignore,
  };

  function pump(): void {
    while (!isStopping && !isReading && !sink.isFull && sink.state === 'writable') {
      isReading = true;
      const chunk = source.takeReady();
      if (chunk === NOT_READY) {
        source.await(request);
        return;
      }
      unwritten++;
      sink.write(chunk, reply);
      isReading = false;
    }
  }

  function finish(failure: Failure): void {
    sink.release();
    source.release();
    leaveSignal?.();
    if (failure) outcome.reject(failure.error);
    else outcome.resolve();
  }

  /** Lets what was read be written, then does `action`, whose own failure comes first. */
  function stop(failure: Failure, action: false | (() => Promise<unknown> | undefined)): void {
    if (isStopping) return;
    isStopping = true;
    const act = () => {
      onWritten = undefined;
      const acting = action ? action() : undefined;
      if (acting)
        acting.then(
          () => finish(failure),
          (error) => finish({ error }),
        );
      else finish(failure);
    };
    const isAlive = sink.state === 'writable' && !sink.isClosing;
    if (!isAlive) act();
    else if (unwritten === 0) RESOLVED.then(act);
    else onWritten = () => void RESOLVED.then(act);
  }

  const sourceFailed = (error: unknown) =>
    stop({ error }, !preventAbort && (() => sink.abort(error)));
  const sinkFailed = (error: unknown) =>
    stop({ error }, !preventCancel && (() => source.cancel(error)));
  function closeSink(): Promise<void> | undefined {
    if (sink.state === 'errored') return Promise.reject(sink.error);
    return sink.isClosing ? undefined : sink.close();
  }
  const sourceClosed = () => stop(undefined, !preventClose && closeSink);

  function abort(): void {
    const { reason } = signal!;
    stop({ error: reason }, () =>
      Promise.all([
        !preventAbort && sink.state === 'writable' && sink.abort(reason),
        !preventCancel && source.state === 'readable' && source.cancel(reason),
      ]),
    );
  }

  if (signal?.aborted) abort();
  else if (source.state === 'errored') sourceFailed(source.error);
  else if (sink.state === 'errored') sinkFailed(sink.error);
  else if (source.state === 'closed') sourceClosed();
  else if (sink.isClosing) sinkFailed(wrongState('Destination WritableStream is closed'));
  if (isStopping) return outcome.promise;

  leaveSignal = signal && onAbort(signal, abort);
  reader.closed.promise.then(sourceClosed, sourceFailed);
  writer.closed.promise.catch(sinkFailed);
  writer.onRoom = pump;
  RESOLVED.then(pump);
  return outcome.promise;
}
