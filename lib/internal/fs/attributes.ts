// Reading and changing what the file system records about a file.
import { codedError, invalidArgType, throwIfAborted, wrongType } from '../errors.ts';
import { systemErrorMap } from '../system-error.ts';
import { isDate } from '../util/types.ts';
import { validateAbortSignal, validateInteger } from '../validate.ts';
import { type Options, type Path, toDescriptor, toMode, toPath } from './arguments.ts';
import { MISSING } from './errors.ts';
import { attributes as native } from './native.ts';
import { fields, readBigIntStats, readStatFs, readStats, type Stats } from './stats.ts';
import { Call, type Steps, step, type Task } from './task.ts';

type StatOptions = {
  bigint?: boolean;
  throwIfNoEntry?: boolean;
  signal?: Options['signal'];
} | null;
const statsReader = (options?: StatOptions) => (options?.bigint ? readBigIntStats : readStats);

function* unlessAborted<T>(call: Call<T>, signal: Options['signal']): Steps<T> {
  throwIfAborted(signal);
  const value = yield* step(call);
  throwIfAborted(signal);
  return value;
}

function abortable<T>(call: Call<T>, options?: StatOptions): Task<T> {
  const signal = options?.signal;
  validateAbortSignal(signal, 'options.signal');
  return signal === undefined ? call : unlessAborted(call, signal);
}

function status(syscall: 'stat' | 'lstat', file: unknown, options?: StatOptions): Task<Stats> {
  const path = toPath(file);
  const call = new Call(syscall, native[syscall], path, fields).naming(path);
  if (options?.throwIfNoEntry === false) call.tolerating(MISSING);
  return abortable(call.giving(statsReader(options)), options);
}

export const stat = (path: unknown, options?: StatOptions) => status('stat', path, options);
export const lstat = (path: unknown, options?: StatOptions) => status('lstat', path, options);

/** Nothing if there is no such file. */
export const statIfAny = (path: Path, follow: boolean, bigint = false): Task<Stats | undefined> =>
  status(follow ? 'stat' : 'lstat', path, { throwIfNoEntry: false, bigint });

export function fstat(fd: unknown, options?: StatOptions): Task<Stats> {
  const call = new Call('fstat', native.fstat, toDescriptor(fd), fields);
  return abortable(call.giving(statsReader(options)), options);
}

export function statfs(file: unknown, options?: StatOptions) {
  const path = toPath(file);
  const bigint = options?.bigint;
  return new Call('statfs', native.statfs, path, fields)
    .naming(path)
    .giving(() => readStatFs(bigint));
}

/** The three-bit modes of `access` and `copyFile`. */
export function toModeBits(mode: unknown): number {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== 'number') {
    throw wrongType('mode must be int32 or null/undefined');
  }
  if (mode > -1 && mode < 8) return mode | 0;
  const range = Number.isFinite(mode) ? ': >= 0 && <= 7' : '';
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `mode is out of range${range}`);
}

export function access(file: unknown, mode?: unknown) {
  const path = toPath(file);
  return new Call('access', native.access, path, toModeBits(mode)).naming(path);
}

const EVERY_ERROR = [...systemErrorMap().keys()];
const yes = () => true;

/** `true` or nothing. */
export const exists = (path: unknown) => access(path).giving(yes).tolerating(EVERY_ERROR);

export function chmod(file: unknown, mode: unknown) {
  const path = toPath(file);
  return new Call('chmod', native.chmod, path, toMode(mode)).naming(path);
}

export function fchmod(fd: unknown, mode: unknown) {
  const bits = toMode(mode);
  return new Call('fchmod', native.fchmod, toDescriptor(fd), bits);
}

function toOwners(uid: unknown, gid: unknown): [number, number] {
  validateInteger(uid, 'uid', -1, 2 ** 32 - 1);
  validateInteger(gid, 'gid', -1, 2 ** 32 - 1);
  return [uid, gid];
}

const changeOwners =
  (syscall: 'chown' | 'lchown') => (file: unknown, uid: unknown, gid: unknown) => {
    const path = toPath(file);
    return new Call(syscall, native[syscall], path, ...toOwners(uid, gid)).naming(path);
  };

export const chown = changeOwners('chown');
export const lchown = changeOwners('lchown');

export function fchown(fd: unknown, uid: unknown, gid: unknown) {
  const owners = toOwners(uid, gid);
  return new Call('fchown', native.fchown, toDescriptor(fd), ...owners);
}

/** In seconds. A negative number means now. */
export function toUnixTimestamp(time: unknown, name = 'time'): number {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return (time as number) < 0 ? Date.now() / 1000 : (time as number);
  if (isDate(time)) return time.getTime() / 1000;
  throw invalidArgType(name, ['Date', 'Time in seconds'], time);
}

const changeTimes =
  (syscall: 'utime' | 'lutime') => (file: unknown, atime: unknown, mtime: unknown) => {
    const path = toPath(file);
    const times = [toUnixTimestamp(atime), toUnixTimestamp(mtime)];
    return new Call(syscall, native[syscall], path, ...times).naming(path);
  };

export const utimes = changeTimes('utime');
export const lutimes = changeTimes('lutime');

export function futimes(fd: unknown, atime: unknown, mtime: unknown) {
  const times = [toUnixTimestamp(atime, 'atime'), toUnixTimestamp(mtime, 'mtime')];
  return new Call('futime', native.futime, toDescriptor(fd), ...times);
}
