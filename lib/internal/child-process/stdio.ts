// The `stdio` option.
import { codedError, invalidArgValue } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { StreamHandle } from '../net/handle.ts';
import type { Socket } from '../net/socket.ts';

// Each of a child's descriptors is one of the parent's, or one of these, as in src/io/child.h.
const IGNORE = -1;
export const PIPE = -2;
export const CHANNEL = -3;

export function stdioFromName(name: string): unknown[] {
  if (['pipe', 'ignore', 'inherit', 'overlapped'].includes(name)) return [name, name, name];
  throw invalidArgValue('stdio', name);
}

function descriptorOf(entry: unknown): number | undefined {
  const { fd, handle, _handle } = Object(entry);
  const found = typeof entry === 'number' ? entry : (fd ?? (_handle ?? handle)?.fd);
  return Number.isInteger(found) && found >= 0 && found < 2 ** 31 ? found : undefined;
}

function planEntry(entry: unknown, index: number): number {
  if (entry == null) return index < 3 ? PIPE : IGNORE;
  if (entry === 'ignore') return IGNORE;
  if (entry === 'pipe' || entry === 'overlapped' || (typeof entry === 'number' && entry < 0))
    return PIPE;
  if (entry === 'ipc') return CHANNEL;
  const fd = entry === 'inherit' ? index : descriptorOf(entry);
  if (fd !== undefined) return fd;
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry))
    throw invalidArgValue('stdio', entry);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${inspect(entry)}`;
  throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

export function planStdio(given: unknown): number[] {
  const entries = typeof given === 'string' ? stdioFromName(given) : given;
  if (!Array.isArray(entries)) throw invalidArgValue('stdio', entries);
  const length = Math.max(entries.length, 3);
  const plan = Array.from({ length }, (_, index) => planEntry(entries[index], index));
  if (plan.indexOf(CHANNEL) !== plan.lastIndexOf(CHANNEL)) {
    throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  }
  return plan;
}

/** Sockets whose data is for another child to read. */
export const lentSockets = new WeakSet<Socket>();

/** Stops reading the sockets in `stdio`, so that this process does not take the child's input. */
export function lendSockets(stdio: unknown): void {
  for (const entry of Array.isArray(stdio) ? stdio : []) {
    if (!(entry?._handle instanceof StreamHandle) || typeof entry.fd === 'number') continue;
    lentSockets.add(entry);
    entry._handle.readStop();
    entry.pause();
    entry._readableState.reading = false;
  }
}
