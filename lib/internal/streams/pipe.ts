// `readable.pipe` and `unpipe`.
import { nextTick } from '../loop/ticks.ts';
import { END_EMITTED, MULTI_AWAIT_DRAIN } from './flags.ts';
import { fail } from './lifecycle.ts';
import type { ReadableState } from './state.ts';
import type { AnyStream, Chunk, Destination, Readable } from './types.ts';

/** `prependListener`, for emitters from before it existed too. */
export function listenFirst(emitter: AnyStream, name: string, listener: Callback): void {
  if (typeof emitter.prependListener === 'function') emitter.prependListener(name, listener);
  else if (emitter._events?.[name])
    emitter._events[name] = [listener, emitter._events[name]].flat();
  else emitter.on(name, listener);
}

/** The process needs its standard output and error until it exits. */
export const isStandardOutput = (stream: AnyStream): boolean => stream._isStdio === true;

const awaited = (state: ReadableState) => state.awaitDrainWriters as Set<Destination>;

function stopAwaiting(state: ReadableState, destination: Destination): void {
  if (state.flags & MULTI_AWAIT_DRAIN) awaited(state).delete(destination);
  else if (state.awaitDrainWriters === destination) state.awaitDrainWriters = null;
  const isFree = state.awaitDrainWriters === null || awaited(state).size === 0;
  if (isFree && state.stream.listenerCount('data') > 0) state.stream.resume();
}

export function pipe(source: Readable, destination: AnyStream, options?: { end?: boolean }): void {
  const state = source._readableState;
  if (state.pipes.length === 1 && !state.multiAwaitDrain) {
    const only = state.awaitDrainWriters as Destination | null;
    state.multiAwaitDrain = true;
    state.awaitDrainWriters = new Set(only ? [only] : []);
  }
  state.pipes = [...state.pipes, destination];
  let attached = true;
  let hearsDrain = false;

  const leave = () => source.unpipe(destination);
  const endsToo = options?.end !== false && !isStandardOutput(destination);
  const onEnd = endsToo ? () => destination.end() : leave;
  const onDrain = () => stopAwaiting(state, destination);

  function waitForDrain(): void {
    if (attached && state.pipes.includes(destination)) {
      if (state.pipes.length > 1) {
        awaited(state).add(destination);
      } else {
        state.awaitDrainWriters = destination;
        state.multiAwaitDrain = false;
      }
      source.pause();
    }
    if (!hearsDrain) destination.on('drain', onDrain);
    hearsDrain = true;
  }

  function onData(chunk: Chunk): void {
    try {
      if (destination.write(chunk) === false) waitForDrain();
    } catch (error) {
      destination.destroy(error);
    }
  }

  function onError(error: unknown): void {
    leave();
    destination.removeListener('error', onError);
    if (destination.listenerCount?.('error') !== 0) return;
    const side = destination._writableState ?? destination._readableState;
    if (side?.flags !== undefined && !side.errorEmitted) fail(destination, error);
    else destination.emit('error', error);
  }

  function onClose(): void {
    destination.removeListener('finish', onFinish);
    leave();
  }

  function onFinish(): void {
    destination.removeListener('close', onClose);
    leave();
  }

  /** One `unpipe` undoes one pipe, however many join the same two streams. */
  function onUnpipe(from: Readable, notice?: { hasUnpiped: boolean }): void {
    if (from !== source || notice?.hasUnpiped !== false) return;
    notice.hasUnpiped = true;
    attached = false;
    destination.removeListener('close', onClose);
    destination.removeListener('finish', onFinish);
    if (hearsDrain) destination.removeListener('drain', onDrain);
    destination.removeListener('error', onError);
    destination.removeListener('unpipe', onUnpipe);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    // The drain that the source may be waiting for will not be heard now.
    if (hearsDrain && state.awaitDrainWriters) onDrain();
  }

  if (state.flags & END_EMITTED) nextTick(onEnd);
  else source.once('end', onEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', onData);
  listenFirst(destination, 'error', onError);
  destination.once('close', onClose);
  destination.once('finish', onFinish);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!state.flowing) source.resume();
}

export function unpipe(source: Readable, destination: Destination | undefined): void {
  const state = source._readableState;
  const { pipes } = state;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (pipes.length === 0 || index < 0) return;
  state.pipes = destination ? pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) source.pause();
  for (const each of destination ? [destination] : pipes) {
    each.emit('unpipe', source, { hasUnpiped: false });
  }
}
