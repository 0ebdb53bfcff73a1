// A duplex stream that writes to one stream and reads from another.
import { AbortError } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { destroyAny } from './destroy.ts';
import { Duplex } from './duplex.ts';
import { finished } from './finished.ts';
import type { AnyStream, WriteCallback } from './types.ts';

/** A callback that waits for something to happen, and is called once. */
class Waiter {
  callback: WriteCallback | undefined;

  wake = (error?: unknown): void => {
    const { callback } = this;
    this.callback = undefined;
    callback?.(error);
  };
}

interface Ends {
  /** Absent if the bridge cannot be written to. */
  input?: AnyStream;
  /** Absent if the bridge cannot be read. */
  output?: AnyStream;
  /** Whose `finish` says that all that was written has been dealt with. */
  last?: AnyStream;
}

/** `settle` tells the bridge that what lies behind it is over, and with which error. */
export function bridge({ input, output, last = input }: Ends) {
  const stream = new Duplex({
    readable: !!output,
    writable: !!input,
    readableObjectMode: !!output?.readableObjectMode,
    writableObjectMode: !!input?.writableObjectMode,
  });
  const [drain, finish, close] = [new Waiter(), new Waiter(), new Waiter()];
  let isOver = false;

  if (input) {
    stream._write = (chunk, encoding, callback) => {
      if (input.write(chunk, encoding)) callback();
      else drain.callback = callback;
    };
    stream._final = (callback) => {
      input.end();
      finish.callback = callback;
    };
    input.on('drain', drain.wake);
    finished(last, { readable: false }, (error) => error || finish.wake());
  }

  if (output) {
    stream._read = () => output.resume();
    output.pause();
    output.on('data', (chunk: unknown) => stream.push(chunk) || output.pause());
    output.on('end', () => stream.push(null));
    // Reading ahead lets a failure show before anyone reads the bridge.
    nextTick(() => output.read(0));
  }

  stream._destroy = (given, callback) => {
    const isComplete = stream._readableState.endEmitted && stream.writableFinished;
    const error = given ?? (isOver || isComplete ? null : new AbortError());
    drain.callback = finish.callback = undefined;
    if (isOver) callback(error);
    else close.callback = (outcome) => callback(outcome ?? error);
    if (error) for (const end of [input, last, output]) destroyAny(end, error);
  };

  function settle(error?: unknown): void {
    isOver = true;
    if (close.callback) close.wake(error);
    else if (error || (!input && !output)) stream.destroy(error);
  }
  return { stream, settle };
}
