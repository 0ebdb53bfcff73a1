// What an emitter does when something is wrong, which few programs ever load.
import { codedError } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import type { EventEmitter, EventName } from './emitter.ts';

export function unhandledError(reason: unknown): Error {
  if (reason instanceof Error) return reason;
  let shown: string;
  try {
    shown = inspect(reason);
  } catch {
    shown = String(reason);
  }
  const error = codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`);
  return Object.assign(error, { context: reason });
}

export function warnOfLeak(
  owner: object,
  type: EventName,
  count: number,
  limit: number,
  kind: 'EventEmitter' | 'EventTarget' = 'EventEmitter',
): void {
  const isEmitter = kind === 'EventEmitter';
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(owner, { depth: -1 })}. MaxListeners is ${limit}. ` +
      `Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`,
  );
  const name = 'MaxListenersExceededWarning';
  emitWarning(
    Object.assign(warning, { name, [isEmitter ? 'emitter' : 'target']: owner, type, count }),
  );
}

/** Calls `handle` in a tick if `result`, which a listener returned, is a promise that rejects. */
export function onRejection(
  emitter: EventEmitter,
  result: unknown,
  handle: (error: unknown) => void,
): void {
  try {
    const { then } = result as PromiseLike<unknown>;
    if (typeof then === 'function') then.call(result, undefined, (e) => nextTick(handle, e));
  } catch (error) {
    emitter.emit('error', error);
  }
}
