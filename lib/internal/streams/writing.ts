// How data moves through a writable side: the write in progress, the backlog and the finish.
import { Buffer } from '../buffer/buffer.ts';
import { nextTick } from '../loop/ticks.ts';
import { Queue } from '../queue.ts';
import { checkedEncoding, invalidChunk, viewAsBuffer } from './chunks.ts';
import {
  alreadyFinished,
  multipleCallback,
  nullValues,
  streamDestroyed,
  writeAfterEnd,
} from './errors.ts';
import {
  AUTO_DESTROY,
  BACKLOGGED,
  CLOSE_EMITTED,
  CONSTRUCTED,
  CORKED,
  DECODE_STRINGS,
  DESTROYED,
  END_EMITTED,
  ENDED,
  ENDING,
  ERROR_EMITTED,
  ERRORED,
  FINAL_CALLED,
  FINISHED,
  FLUSHING,
  NEED_DRAIN,
  OBJECT_MODE,
  PREFINISHED,
  REPORT_SCHEDULED,
  SWITCHED_OFF,
  SYNC,
  WRITING,
} from './flags.ts';
import { fail, recordError } from './lifecycle.ts';
import type { PendingWrite, WritableState } from './state.ts';
import type { Chunk, WriteCallback } from './types.ts';

export const NO_CALLBACK: WriteCallback = () => {};

const sizeOf = (state: WritableState, chunk: Chunk): number =>
  state.flags & OBJECT_MODE ? 1 : chunk.length;

/** Returns whether there is room for more, or the error for which the chunk was turned away. */
export function write(
  state: WritableState,
  given: Chunk,
  givenEncoding: string | null | undefined,
  callback: WriteCallback,
): boolean | Error {
  if (given === null) throw nullValues();
  let chunk = given;
  let encoding = givenEncoding as string;
  if ((state.flags & OBJECT_MODE) === 0) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer') checkedEncoding(encoding);
    if (typeof chunk !== 'string') {
      if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
      chunk = viewAsBuffer(chunk);
      encoding = 'buffer';
    } else if (state.flags & DECODE_STRINGS) {
      chunk = Buffer.from(chunk, encoding);
      encoding = 'buffer';
    }
  }
  if (state.flags & (ENDING | DESTROYED)) return turnAway(state, callback);

  const size = sizeOf(state, chunk);
  state.pendingcb++;
  state.length += size;
  if ((state.flags & (WRITING | ERRORED | CORKED | CONSTRUCTED)) === CONSTRUCTED) {
    state.stream._write(chunk, encoding, begin(state, size, callback));
    state.flags &= ~SYNC;
  } else {
    state.backlog ??= new Queue();
    state.backlog.push({ chunk, encoding, callback });
    state.flags |= BACKLOGGED;
  }
  if (state.length < state.highWaterMark || state.length === 0) {
    return (state.flags & (DESTROYED | ERRORED)) === 0;
  }
  state.flags |= NEED_DRAIN;
  return false;
}

function turnAway(state: WritableState, callback: WriteCallback): Error {
  const error = state.flags & ENDING ? writeAfterEnd() : streamDestroyed('write');
  nextTick(callback, error);
  fail(state.stream, error, true);
  return error;
}

/** Notes the write that is about to start, and returns what it must call back. */
function begin(state: WritableState, size: number, callback: WriteCallback): WriteCallback {
  state.writelen = size;
  state.writecb = callback;
  state.flags |= WRITING | SYNC;
  state.onwrite ??= written.bind(state);
  return state.onwrite;
}

function written(this: WritableState, error?: unknown): void {
  const callback = this.writecb;
  if (callback === null) {
    fail(this.stream, multipleCallback());
    return;
  }
  const isSync = (this.flags & SYNC) !== 0;
  this.flags &= ~WRITING;
  this.writecb = null;
  this.length -= this.writelen;
  this.writelen = 0;
  if (error) {
    recordError(this.stream, error);
    if (isSync) nextTick(reportFailure, this, error, callback);
    else reportFailure(this, error, callback);
    return;
  }
  if (this.flags & BACKLOGGED) flushBacklog(this);
  if (isSync) reportSoon(this, callback);
  else report(this, callback, 1);
}

/**
 * A write's callback never runs inside `write`. A write that nobody waits for costs no tick,
 * except in object mode, where Node spends one and `finish` comes that much later.
 */
function reportSoon(state: WritableState, callback: WriteCallback): void {
  const { flags } = state;
  if (callback === NO_CALLBACK) {
    const hasNews = (flags & NEED_DRAIN && state.length === 0) || flags & OBJECT_MODE;
    if (hasNews && (flags & REPORT_SCHEDULED) === 0) {
      state.flags |= REPORT_SCHEDULED;
      nextTick(reportSilent, state);
    } else {
      state.pendingcb--;
      if (flags & ENDING) finishIfDone(state, true);
    }
  } else if (state.report?.callback === callback) {
    state.report.count++;
  } else {
    const batch = { callback, count: 1 };
    state.report = batch;
    state.flags |= REPORT_SCHEDULED;
    nextTick(() => {
      state.report = null;
      report(state, callback, batch.count);
    });
  }
}

function reportSilent(state: WritableState): void {
  report(state, NO_CALLBACK, 1);
}

function report(state: WritableState, callback: WriteCallback, count: number): void {
  state.flags &= ~REPORT_SCHEDULED;
  if ((state.flags & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN && state.length === 0) {
    state.flags &= ~NEED_DRAIN;
    state.stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    if (callback !== NO_CALLBACK) callback(null);
  }
  if (state.flags & DESTROYED) abandonBacklog(state);
  if (state.flags & ENDING) finishIfDone(state, true);
}

function reportFailure(state: WritableState, error: unknown, callback: WriteCallback): void {
  state.pendingcb--;
  callback(error);
  abandonBacklog(state);
  fail(state.stream, error);
}

/** Tells everyone who still waits that their turn will not come. */
export function abandonBacklog(state: WritableState): void {
  if (state.flags & WRITING) return;
  for (const { chunk, callback } of takeBacklog(state)) {
    state.length -= sizeOf(state, chunk);
    if (callback !== NO_CALLBACK) callback(state.errored ?? streamDestroyed('write'));
  }
  if (state.endCallbacks) callEndCallbacks(state, state.errored ?? streamDestroyed('end'));
}

function takeBacklog(state: WritableState): PendingWrite[] {
  const writes = state.getBuffer();
  state.backlog = null;
  state.flags &= ~BACKLOGGED;
  return writes;
}

function callEndCallbacks(state: WritableState, error: unknown): void {
  const callbacks = state.endCallbacks;
  state.endCallbacks = null;
  if (callbacks) for (const callback of callbacks) callback(error);
}

export function flushBacklog(state: WritableState): void {
  const obstacles = DESTROYED | FLUSHING | CORKED;
  if ((state.flags & (obstacles | CONSTRUCTED | BACKLOGGED)) !== (CONSTRUCTED | BACKLOGGED)) return;
  const backlog = state.backlog!;
  const { stream } = state;
  state.flags |= FLUSHING;
  if (backlog.length > 1 && stream._writev) {
    writeTogether(state, takeBacklog(state));
  } else {
    do {
      const { chunk, encoding, callback } = backlog.shift()!;
      const done = begin(state, sizeOf(state, chunk), callback);
      if (state.flags & DESTROYED) done(streamDestroyed('write'));
      else stream._write(chunk, encoding, done);
      state.flags &= ~SYNC;
    } while (backlog.length > 0 && (state.flags & WRITING) === 0);
    if (backlog.length === 0) state.flags &= ~BACKLOGGED;
  }
  state.flags &= ~FLUSHING;
}

function writeTogether(state: WritableState, writes: PendingWrite[] & { allBuffers?: boolean }) {
  const callbacks: WriteCallback[] = [];
  let allBuffers = true;
  for (const { encoding, callback } of writes) {
    allBuffers &&= encoding === 'buffer';
    if (callback !== NO_CALLBACK) callbacks.push(callback);
  }
  const callEach = (error: unknown) => {
    for (const callback of callbacks) callback(error);
  };
  writes.allBuffers = allBuffers;
  state.pendingcb -= writes.length - 1;
  const done = begin(state, state.length, callbacks.length > 0 ? callEach : NO_CALLBACK);
  state.stream._writev!(writes, done);
  state.flags &= ~SYNC;
}

/** `refusal` is the error for which the last chunk was turned away. */
export function end(state: WritableState, refusal: unknown, callback: unknown): void {
  const { flags } = state;
  const isFirst = !refusal && (flags & (ENDING | ERRORED)) === 0;
  if (isFirst) {
    state.flags |= ENDING;
    finishIfDone(state, true);
    state.flags |= ENDED;
  }
  if (typeof callback !== 'function') return;
  let error = refusal;
  if (!isFirst && flags & FINISHED) error ||= alreadyFinished('end');
  if (!isFirst && flags & DESTROYED) error ||= streamDestroyed('end');
  error ||= state.errored;
  if (error || state.flags & FINISHED) nextTick(callback as Callback, error || null);
  else state.endCallbacks = [...(state.endCallbacks ?? []), callback as WriteCallback];
}

function isDone(state: WritableState): boolean {
  const obstacles =
    DESTROYED | FINISHED | WRITING | BACKLOGGED | ERRORED | ERROR_EMITTED | CLOSE_EMITTED;
  const needs = ENDING | CONSTRUCTED;
  return (state.flags & (obstacles | needs)) === needs && state.length === 0;
}

export function finishIfDone(state: WritableState, inTick: boolean): void {
  if (!isDone(state)) return;
  if ((state.flags & (PREFINISHED | FINAL_CALLED)) === 0) {
    if (typeof state.stream._final === 'function') callFinal(state);
    else emitPrefinish(state);
  }
  if (state.pendingcb !== 0) return;
  state.pendingcb++;
  if (inTick) nextTick(finishIfStillDone, state);
  else finishIfStillDone(state);
}

function emitPrefinish(state: WritableState): void {
  state.flags |= FINAL_CALLED | PREFINISHED;
  state.stream.emit('prefinish');
}

function callFinal(state: WritableState): void {
  let answered = false;
  const finalized = (error: unknown) => {
    if (answered) return fail(state.stream, error ?? multipleCallback());
    answered = true;
    state.pendingcb--;
    if (error) {
      callEndCallbacks(state, error);
      fail(state.stream, error, state.sync);
    } else if (isDone(state)) {
      emitPrefinish(state);
      state.pendingcb++;
      nextTick(finish, state);
    }
  };
  state.flags |= FINAL_CALLED | SYNC;
  state.pendingcb++;
  try {
    state.stream._final!(finalized);
  } catch (error) {
    finalized(error);
  }
  state.flags &= ~SYNC;
}

function finishIfStillDone(state: WritableState): void {
  if (isDone(state)) finish(state);
  else state.pendingcb--;
}

function finish(state: WritableState): void {
  const { stream } = state;
  state.pendingcb--;
  state.flags |= FINISHED;
  callEndCallbacks(state, null);
  stream.emit('finish');
  if ((state.flags & AUTO_DESTROY) === 0) return;
  const other = stream._readableState;
  if (!other || (other.flags & AUTO_DESTROY && other.flags & (END_EMITTED | SWITCHED_OFF))) {
    stream.destroy();
  }
}
