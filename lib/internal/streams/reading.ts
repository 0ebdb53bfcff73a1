// How data moves through a readable side: in by `push`, out by `read`, and the ticks between.
import { Buffer } from '../buffer/buffer.ts';
import { codedError, outOfRange } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { invalidChunk, viewAsBuffer } from './chunks.ts';
import {
  AUTO_DESTROY,
  CLOSE_EMITTED,
  CONSTRUCTED,
  DATA_EMITTED,
  DATA_LISTENING,
  DESTROYED,
  EMITTED_READABLE,
  END_EMITTED,
  ENDED,
  ERROR_EMITTED,
  ERRORED,
  FINISHED,
  FLOWING,
  MULTI_AWAIT_DRAIN,
  NEED_READABLE,
  OBJECT_MODE,
  READING,
  READING_MORE,
  RESUME_SCHEDULED,
  SWITCHED_OFF,
  SYNC,
} from './flags.ts';
import { fail } from './lifecycle.ts';
import { ANY_AMOUNT, available, take } from './read-buffer.ts';
import type { ReadableState } from './state.ts';
import type { Chunk, Destination, Duplex } from './types.ts';

const LARGEST_MARK = 2 ** 30;

const hasRoom = (state: ReadableState) =>
  (state.flags & ENDED) === 0 && (state.length < state.highWaterMark || state.length === 0);

function refuse(state: ReadableState, error: Error): false {
  fail(state.stream, error);
  return false;
}

/** Text stays text only in the stream's own encoding. Null if the chunk has failed the stream. */
function toBytesOrText(state: ReadableState, chunk: Chunk, encoding: string | undefined): Chunk {
  if (typeof chunk === 'string') {
    const used = encoding || state.defaultEncoding;
    return used === state.encoding ? chunk : Buffer.from(chunk, used);
  }
  if (ArrayBuffer.isView(chunk)) return viewAsBuffer(chunk);
  if (chunk === undefined) return '';
  fail(state.stream, invalidChunk(chunk));
  return null;
}

export function push(state: ReadableState, chunk: Chunk, encoding?: string): boolean {
  if (chunk === null) return endInput(state);
  let data = chunk;
  if ((state.flags & OBJECT_MODE) === 0) {
    data = toBytesOrText(state, chunk, encoding);
    if (data === null) return false;
    if (!data.length) return pushNothing(state);
  }
  if (state.flags & (ENDED | DESTROYED | ERRORED)) {
    if ((state.flags & ENDED) === 0) return false;
    return refuse(state, codedError(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'));
  }
  if (state.decoder !== null) {
    const decodes = state.flags & OBJECT_MODE ? !encoding : typeof data !== 'string';
    if (decodes) data = state.decoder.write(data);
    if (data === '' && (state.flags & OBJECT_MODE) === 0) return pushNothing(state);
  }
  state.flags &= ~READING;
  return accept(state, data, false);
}

function pushNothing(state: ReadableState): boolean {
  state.flags &= ~READING;
  readAheadSoon(state);
  return hasRoom(state);
}

export function unshift(state: ReadableState, chunk: Chunk, encoding?: string): boolean {
  if (chunk === null) return endInput(state);
  let data = chunk;
  if ((state.flags & OBJECT_MODE) === 0) {
    data = toBytesOrText(state, chunk, encoding);
    if (data === null) return false;
    if (typeof chunk === 'string' && state.encoding) data = data.toString(state.encoding);
    if (!data.length) return hasRoom(state);
  }
  if (state.flags & END_EMITTED) {
    const code = 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT';
    return refuse(state, codedError(Error, code, 'stream.unshift() after end event'));
  }
  return (state.flags & (DESTROYED | ERRORED)) === 0 && accept(state, data, true);
}

function accept(state: ReadableState, chunk: Chunk, atFront: boolean): boolean {
  const { flags } = state;
  const isAwaited = (flags & (SYNC | FLOWING | DATA_LISTENING)) === (FLOWING | DATA_LISTENING);
  if (isAwaited && state.length === 0) {
    forgetDrains(state);
    state.flags |= DATA_EMITTED;
    state.stream.emit('data', chunk);
  } else {
    state.length += flags & OBJECT_MODE ? 1 : chunk.length;
    if (atFront) state.queue().unshift(chunk);
    else state.queue().push(chunk);
    if (flags & NEED_READABLE) announceSoon(state);
  }
  readAheadSoon(state);
  return hasRoom(state);
}

function forgetDrains(state: ReadableState): void {
  if (state.flags & MULTI_AWAIT_DRAIN) (state.awaitDrainWriters as Set<Destination>).clear();
  else state.awaitDrainWriters = null;
}

function endInput(state: ReadableState): false {
  state.flags &= ~READING;
  if (state.flags & ENDED) return false;
  const rest = state.decoder?.end();
  if (rest) {
    state.queue().push(rest);
    state.length += state.flags & OBJECT_MODE ? 1 : rest.length;
  }
  state.flags |= ENDED;
  if (state.flags & SYNC) {
    announceSoon(state);
  } else {
    state.flags = (state.flags & ~NEED_READABLE) | EMITTED_READABLE;
    announce(state);
  }
  return false;
}

/** Sees to it that `readable` is emitted in a tick. */
export function announceSoon(state: ReadableState): void {
  const { flags } = state;
  state.flags = (flags & ~NEED_READABLE) | EMITTED_READABLE;
  if ((flags & EMITTED_READABLE) === 0) nextTick(announce, state);
}

function announce(state: ReadableState): void {
  if ((state.flags & (DESTROYED | ERRORED)) === 0 && (state.length > 0 || state.flags & ENDED)) {
    state.stream.emit('readable');
    state.flags &= ~EMITTED_READABLE;
  }
  if ((state.flags & (FLOWING | ENDED)) === 0 && state.length <= state.highWaterMark) {
    state.flags |= NEED_READABLE;
  }
  flow(state);
}

export function readAheadSoon(state: ReadableState): void {
  if ((state.flags & (READING_MORE | READING | CONSTRUCTED)) !== CONSTRUCTED) return;
  state.flags |= READING_MORE;
  nextTick(readAhead, state);
}

function readAhead(state: ReadableState): void {
  while ((state.flags & (ENDED | READING)) === 0) {
    const { length } = state;
    if (length >= state.highWaterMark && (length > 0 || (state.flags & FLOWING) === 0)) break;
    state.stream.read(0);
    if (state.length === length) break;
  }
  state.flags &= ~READING_MORE;
}

export function flow(state: ReadableState): void {
  const { stream } = state;
  while (state.flags & FLOWING && stream.read() !== null);
}

export function resumeSoon(state: ReadableState): void {
  if (state.flags & RESUME_SCHEDULED) return;
  state.flags |= RESUME_SCHEDULED;
  nextTick(resume, state);
}

function resume(state: ReadableState): void {
  const { stream } = state;
  if ((state.flags & READING) === 0) stream.read(0);
  state.flags &= ~RESUME_SCHEDULED;
  stream.emit('resume');
  flow(state);
  if ((state.flags & (FLOWING | READING)) === FLOWING) stream.read(0);
}

/** Turns the argument of `read` into an amount, and makes room for that much. */
function prepareForSize(state: ReadableState, size: number): number {
  const wanted = Number.isInteger(size) ? size : Number.parseInt(`${size}`, 10);
  if (Number.isNaN(wanted)) return ANY_AMOUNT;
  if (wanted > state.highWaterMark) {
    if (wanted > LARGEST_MARK) throw outOfRange('size', '<= 1GiB', wanted);
    state.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
  }
  return Math.max(wanted, 0);
}

function askSource(state: ReadableState): void {
  state.flags |= state.length === 0 ? READING | SYNC | NEED_READABLE : READING | SYNC;
  try {
    state.stream._read(state.highWaterMark);
  } catch (error) {
    fail(state.stream, error);
  }
  state.flags &= ~SYNC;
}

export function read(state: ReadableState, size: number | undefined): Chunk {
  const wanted = size === undefined ? ANY_AMOUNT : size === 0 ? 0 : prepareForSize(state, size);
  if (wanted !== 0) {
    state.flags &= ~EMITTED_READABLE;
  } else if (state.flags & NEED_READABLE && !hasRoom(state)) {
    if (state.length === 0) endSoon(state);
    else announceSoon(state);
    return null;
  }

  let amount = available(state, wanted);
  const { flags, length } = state;
  if (amount === 0 && flags & ENDED) {
    if (length === 0) endSoon(state);
    return null;
  }
  const runsLow = flags & NEED_READABLE || length === 0 || length - amount < state.highWaterMark;
  if (runsLow && (flags & (READING | ENDED | DESTROYED | ERRORED | CONSTRUCTED)) === CONSTRUCTED) {
    askSource(state);
    if ((state.flags & READING) === 0) amount = available(state, wanted);
  }

  const gotData = amount > 0 && state.length > 0;
  const chunk = gotData ? take(state, amount) : null;
  if (gotData) forgetDrains(state);
  else if (state.length <= state.highWaterMark) state.flags |= NEED_READABLE;
  if (state.length === 0) {
    if ((state.flags & ENDED) === 0) state.flags |= NEED_READABLE;
    else if (wanted !== amount) endSoon(state);
  }
  if (gotData && (state.flags & (ERROR_EMITTED | CLOSE_EMITTED)) === 0) {
    state.flags |= DATA_EMITTED;
    state.stream.emit('data', chunk);
  }
  return chunk;
}

function endSoon(state: ReadableState): void {
  if ((state.flags & END_EMITTED) === 0) nextTick(end, state);
}

function end(state: ReadableState): void {
  // Something may have been put back since.
  if (state.flags & (ERRORED | CLOSE_EMITTED | END_EMITTED) || state.length > 0) return;
  const stream = state.stream as Duplex;
  state.flags |= END_EMITTED;
  stream.emit('end');
  if (stream.allowHalfOpen === false && stream.writable) {
    nextTick(endOtherSide, stream);
  } else if (state.flags & AUTO_DESTROY) {
    const other = stream._writableState;
    if (!other || (other.flags & AUTO_DESTROY && other.flags & (FINISHED | SWITCHED_OFF))) {
      stream.destroy();
    }
  }
}

function endOtherSide(stream: Duplex): void {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}
