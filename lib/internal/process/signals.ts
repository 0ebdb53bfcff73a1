// `process.kill`, and signals as events of `process`.
import { setAsyncContext } from '../async-context.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { errnoError } from '../system-error.ts';
import { process } from './object.ts';

const native = binding<{
  watch(signal: number, arrived: () => void): number;
  unwatch(signal: number): void;
  kill(pid: number, signal: number): number;
}>('signals');

const signals = () =>
  load<typeof import('../os/constants.ts')>('../os/constants.ts').constants.signals;

/** Some signals have two names. */
const namesOf = (signal: number) =>
  Object.keys(signals()).filter((name) => signals()[name] === signal);

export const signalName = (signal: number): string => namesOf(signal)[0] ?? '';

function unknownSignal(given: unknown): Error {
  const shown = typeof given === 'string' ? given : inspect(given);
  return codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${shown}`);
}

/** From a signal's name, in any case, or its number. */
export function toSignal(given: unknown): number {
  if (typeof given === 'number' && signalName(given)) return given;
  const signal = typeof given === 'string' && signals()[given.toUpperCase()];
  if (!signal) throw unknownSignal(given);
  return signal;
}

function kill(pid: number, given?: unknown): true {
  if (Number(pid) !== (pid | 0) || pid === null) throw invalidArgType('pid', 'number', pid);
  const isNumber = given === ((given as number) | 0);
  const signal = isNumber ? given : signals()[(given || 'SIGTERM') as string];
  if (signal === undefined) throw unknownSignal(given);
  // Through `process`, since tests replace it.
  const status = (process._kill as Callback)(pid, signal);
  if (status) throw errnoError(status as number, 'kill');
  return true;
}

export const signalMembers = {
  kill,
  _kill: (pid: number, signal: number) => native.kill(pid | 0, signal),
};

const signalOf = (event: unknown) =>
  typeof event === 'string' && event.startsWith('SIG') ? signals()[event] : undefined;

function startWatching(event: unknown): void {
  const signal = signalOf(event);
  if (signal === undefined) return;
  const status = native.watch(signal, () => {
    setAsyncContext(undefined);
    for (const name of namesOf(signal)) process.emit(name, name, signal);
  });
  if (status < 0) throw errnoError(status, 'uv_signal_start');
}

function stopWatching(event: unknown): void {
  const signal = signalOf(event);
  if (signal === undefined || namesOf(signal).some((name) => process.listenerCount(name))) return;
  native.unwatch(signal);
}

/** For the main thread only. A signal keeps its usual effect while it has no listener. */
export function emitSignals(): void {
  process.on('newListener', startWatching).on('removeListener', stopWatching);
}
