// `stream.finished`: one call when a stream has ended, failed or been cut short.
import { getAsyncContext, setAsyncContext } from '../async-context.ts';
import { abortedBy, invalidArgType } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import {
  type Signal,
  validateAbortSignal,
  validateBoolean,
  validateFunction,
  validateObject,
} from '../validate.ts';
import { prematureClose } from './errors.ts';
import {
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebWritable,
  isWritable,
  WHEN_CLOSED,
  willClose,
} from './status.ts';
import type { AnyStream, WriteCallback } from './types.ts';

interface FinishedOptions {
  /** Which sides to wait for. By default, those that the stream has. */
  readable?: boolean;
  writable?: boolean;
  /** False to leave `error` events alone. */
  error?: boolean;
  signal?: Signal;
  cleanup?: boolean;
}

type Stop = () => void;
const NO_OPTIONS: FinishedOptions = {};

export const notAStream = (value: unknown) =>
  invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], value);

function watchWebStream(stream: AnyStream, settle: WriteCallback): Stop {
  const settleSoon = (...outcome: unknown[]) => nextTick(settle, ...outcome);
  stream[WHEN_CLOSED].promise.then(() => settleSoon(), settleSoon);
  return () => {};
}

function watchNodeStream(stream: AnyStream, options: FinishedOptions, settle: WriteCallback): Stop {
  const isReadableStream = hasReadableSide(stream);
  const isWritableStream = hasWritableSide(stream);
  const { readable = isReadableStream, writable = isWritableStream } = options;
  const { _readableState: reading, _writableState: writing } = stream;
  // When all of the stream is awaited and it closes by itself, `close` is the moment to report.
  let awaitsClose =
    willClose(stream) && readable === isReadableStream && writable === isWritableStream;
  let ended = hasEnded(stream, true);
  let finished = hasFinished(stream, true);

  function sideDone(otherIsAwaited: boolean, otherIsDone: unknown, otherIsOpen: unknown): void {
    if (stream.destroyed) awaitsClose = false;
    if (awaitsClose && (!otherIsOpen || otherIsAwaited)) return;
    if (!otherIsAwaited || otherIsDone) settle();
  }

  function onEnd(): void {
    ended = true;
    sideDone(writable, finished, stream.writable);
  }

  function onFinish(): void {
    finished = true;
    sideDone(readable, ended, stream.readable);
  }

  function failure(): unknown {
    const error = errorOf(stream);
    return typeof error === 'boolean' ? undefined : error;
  }

  function failureAtClose(): unknown {
    const canBeRead = hasReadableSide(stream) && stream.pause && stream.resume;
    const unread = readable && !ended && canBeRead && !hasEnded(stream, true);
    const unwritten = writable && !finished && !hasFinished(stream, true);
    return failure() || ((unread || unwritten) && prematureClose());
  }

  const conclude = (error: unknown) => (error ? settle(error) : settle());
  const onClose = () => conclude(failureAtClose());

  const listeners: [AnyStream, string, Callback][] = [];
  function listen(emitter: AnyStream, name: string, listener: Callback): void {
    emitter.on(name, listener);
    listeners.push([emitter, name, listener]);
  }

  const unwatch = () => {
    for (const [emitter, name, listener] of listeners) emitter.removeListener(name, listener);
  };

  if (isClosed(stream)) {
    // Its error may have yet to be emitted, and is reported from here.
    if (options.error !== false) listen(stream, 'error', () => {});
    nextTick(conclude, failureAtClose());
    return unwatch;
  }
  if (isClientRequest(stream)) {
    const watchRequest = () => listen(stream.req, 'finish', onFinish);
    listen(stream, 'complete', onFinish);
    if (!awaitsClose) listen(stream, 'abort', onClose);
    if (stream.req) watchRequest();
    else listen(stream, 'request', watchRequest);
  } else if (writable && !writing) {
    // The oldest streams never emit `finish`.
    const finishIfShut = () => stream.writable || onFinish();
    listen(stream, 'end', finishIfShut);
    listen(stream, 'close', finishIfShut);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') listen(stream, 'aborted', onClose);
  listen(stream, 'end', onEnd);
  listen(stream, 'finish', onFinish);
  if (options.error !== false) listen(stream, 'error', settle);
  listen(stream, 'close', onClose);

  function isOverAlready(): unknown {
    if (writing?.errorEmitted || reading?.errorEmitted) return !awaitsClose;
    const isWritten = (finished || isWritable(stream) === false) && !writing?.pendingcb;
    if (!readable && isWritten && (!awaitsClose || isReadable(stream))) return true;
    const isRead = ended || isReadable(stream) === false;
    if (!writable && isRead && (!awaitsClose || isWritable(stream))) return true;
    return reading && stream.req && stream.aborted;
  }
  if (isOverAlready()) nextTick(conclude, failure());
  return unwatch;
}

/** Returns what removes the listeners, which otherwise stay to absorb later errors. */
export function finished(stream: AnyStream, callback: Callback): Stop;
export function finished(
  stream: AnyStream,
  options: FinishedOptions | undefined,
  callback: Callback,
): Stop;
export function finished(stream: AnyStream, second: unknown, third?: unknown): Stop {
  const options = (arguments.length === 2 ? NO_OPTIONS : (second ?? NO_OPTIONS)) as FinishedOptions;
  const callback = arguments.length === 2 ? second : third;
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  const isWeb = isWebReadable(stream) || isWebWritable(stream);
  if (!isWeb && !isNodeStream(stream)) throw notAStream(stream);

  const context = getAsyncContext();
  let waiting = true;
  let leaveSignal: Stop | undefined;
  const settle = (...outcome: unknown[]) => {
    if (!waiting) return;
    waiting = false;
    leaveSignal?.();
    const outer = getAsyncContext();
    setAsyncContext(context);
    try {
      callback.apply(stream, outcome);
    } finally {
      setAsyncContext(outer);
    }
  };
  const unwatch = isWeb ? watchWebStream(stream, settle) : watchNodeStream(stream, options, settle);

  if (signal) {
    const abort = () => {
      unwatch();
      settle(abortedBy(signal));
    };
    const { onAbort } = load<typeof import('../events/listeners.ts')>('../events/listeners.ts');
    if (signal.aborted) nextTick(abort);
    else leaveSignal = onAbort(signal, abort);
  }
  return () => {
    waiting = false;
    leaveSignal?.();
    unwatch();
  };
}

export function whenFinished(stream: AnyStream, options?: FinishedOptions): Promise<void> {
  const cleanup = options?.cleanup;
  if (cleanup) validateBoolean(cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stop = finished(stream, options, (error) => {
      if (cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}
