// Questions about anything that a program passes as a stream. Null means that it cannot tell.
import type { AnyStream } from './types.ts';

// Web streams answer through these, as they do in Node, where packages have come to use them.
export const IS_DESTROYED = Symbol.for('nodejs.stream.destroyed');
export const IS_ERRORED = Symbol.for('nodejs.stream.errored');
export const IS_READABLE = Symbol.for('nodejs.stream.readable');
export const IS_WRITABLE = Symbol.for('nodejs.stream.writable');
export const IS_DISTURBED = Symbol.for('nodejs.stream.disturbed');
/** `{ promise }`, which settles when a web stream closes or fails. */
export const WHEN_CLOSED = Symbol.for('nodejs.webstream.isClosedPromise');
/** A method that fails a web stream from outside. */
export const FAIL = Symbol.for('nodejs.webstream.controllerErrorFunction');

const can = (stream: AnyStream, method: string | symbol) => typeof stream?.[method] === 'function';

export function isNodeStream(stream: AnyStream): boolean {
  if (stream?._readableState || stream?._writableState) return true;
  return can(stream, 'on') && (can(stream, 'write') || can(stream, 'pipe'));
}

export function hasReadableSide(stream: AnyStream): boolean {
  if (!can(stream, 'pipe') || !can(stream, 'on')) return false;
  return (
    !stream._writableState || (!!stream._readableState && stream._readableState.readable !== false)
  );
}

export function hasWritableSide(stream: AnyStream): boolean {
  if (!can(stream, 'write') || !can(stream, 'on')) return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

export const isWebReadable = (stream: AnyStream) =>
  can(stream, 'getReader') && can(stream, 'pipeThrough') && !isNodeStream(stream);

export const isWebWritable = (stream: AnyStream) =>
  can(stream, 'getWriter') && can(stream, 'abort') && !isNodeStream(stream);

export const isWebTransform = (stream: AnyStream) =>
  typeof stream?.readable === 'object' &&
  typeof stream.writable === 'object' &&
  !isNodeStream(stream);

export const isWebStream = (stream: AnyStream) =>
  isWebReadable(stream) || isWebWritable(stream) || isWebTransform(stream);

export const isIterable = (value: unknown) =>
  can(value, Symbol.asyncIterator) || can(value, Symbol.iterator);

export const isClientRequest = (stream: AnyStream) =>
  can(stream, 'setHeader') && can(stream, 'abort');

const isServerResponse = (stream: AnyStream) =>
  can(stream, 'writeHead') && can(stream, 'setHeader') && !can(stream, 'abort');

export const isServerRequest = (stream: AnyStream) =>
  typeof stream.httpVersion === 'string' && typeof stream.method === 'string' && !stream.req;

export function isDestroyed(stream: AnyStream): boolean | null {
  if (!isNodeStream(stream)) return null;
  const state = stream._writableState ?? stream._readableState;
  return !!(stream.destroyed || stream[IS_DESTROYED] || state?.destroyed);
}

/** Whether `end` was emitted or, with `orDue`, nothing stands in its way. */
export function hasEnded(stream: AnyStream, orDue = false): boolean | null {
  if (!hasReadableSide(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (orDue && state.ended === true && state.length === 0);
}

/** Whether `finish` was emitted or, with `orDue`, nothing stands in its way. */
export function hasFinished(stream: AnyStream, orDue = false): boolean | null {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (orDue && state.ended === true && state.length === 0);
}

export function isReadable(stream: AnyStream): boolean | null {
  if (stream?.[IS_READABLE] != null) return stream[IS_READABLE];
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

export function isWritable(stream: AnyStream): boolean | null {
  if (stream?.[IS_WRITABLE] != null) return stream[IS_WRITABLE];
  if (typeof stream?.writable !== 'boolean') return null;
  if (isDestroyed(stream) || !hasWritableSide(stream) || !stream.writable) return false;
  const state = stream._writableState;
  return stream.writableEnded !== true && !(state?.ended === true && !state.errored);
}

export function isDisturbed(stream: AnyStream): boolean {
  return !!(stream?.[IS_DISTURBED] ?? (stream?.readableDidRead || stream?.readableAborted));
}

export function errorOf(stream: AnyStream): unknown {
  return stream._writableState?.errored || stream._readableState?.errored || null;
}

export function isErrored(stream: AnyStream): boolean {
  if (!stream) return false;
  const { _readableState: reading, _writableState: writing } = stream;
  return !!(
    stream[IS_ERRORED] ??
    reading?.errorEmitted ??
    writing?.errorEmitted ??
    errorOf(stream)
  );
}

export function isClosed(stream: AnyStream): boolean {
  if (typeof stream.closed === 'boolean') return stream.closed;
  return (
    (stream._writableState?.closed || stream._readableState?.closed || stream._closed) === true
  );
}

/** Whether the stream is sure to emit `close` when it is done. */
export function willClose(stream: AnyStream): boolean {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return isServerResponse(stream);
  return !!state.autoDestroy && !!state.emitClose && state.closed === false;
}
