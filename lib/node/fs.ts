import { invalidArgType } from '../internal/errors.ts';
import * as attributes from '../internal/fs/attributes.ts';
import { constants } from '../internal/fs/constants.ts';
import * as descriptors from '../internal/fs/descriptors.ts';
import { codeOf } from '../internal/fs/errors.ts';
import {
  callingBack,
  named,
  type Operation,
  synchronous,
  takeCallback,
} from '../internal/fs/flavors.ts';
import { Dirent } from '../internal/fs/listing.ts';
import { realpathNative } from '../internal/fs/names.ts';
import {
  copier,
  dirs,
  globber,
  type Operations,
  pathOperations,
} from '../internal/fs/operations.ts';
import { mkdtempDisposable, rmBlocking } from '../internal/fs/remove.ts';
import { Stats } from '../internal/fs/stats.ts';
import { runAsPromise, runSync, runWithCallback } from '../internal/fs/task.ts';
import { defineLazy } from '../internal/lazy.ts';
import { warnDeprecated } from '../internal/util/deprecate.ts';
import { promisifyArgs, promisifyCustom } from '../internal/util/promisify.ts';
import { validateFunction } from '../internal/validate.ts';

const streams = () => load<typeof import('../internal/fs/streams.ts')>('../internal/fs/streams.ts');
const blobs = () => load<typeof import('../internal/fs/blob.ts')>('../internal/fs/blob.ts');
const polling = () =>
  load<typeof import('../internal/fs/watch-file.ts')>('../internal/fs/watch-file.ts');

const operations: Operations = {
  ...pathOperations,
  fchmod: [attributes.fchmod, 2],
  fchown: [attributes.fchown, 3],
  fdatasync: [descriptors.fdatasync, 1],
  fstat: [attributes.fstat, 1],
  fsync: [descriptors.fsync, 1],
  ftruncate: [descriptors.ftruncate, 1],
  futimes: [attributes.futimes, 3],
  glob: [(pattern, options) => globber().glob(pattern, options), 1],
  open: [descriptors.open, 1],
};

/** Its callback gets the count and the buffer. `arrange` puts the buffer first among the arguments. */
function transferring(
  operation: Operation,
  required: number,
  results: string[],
  arrange = (args: unknown[]) => args,
) {
  function transfer(fd: unknown, ...rest: unknown[]): void {
    const callback = takeCallback(rest, required);
    const [data, a, b, c] = arrange(rest);
    const task = operation(fd, data, a, b, c);
    if (callback === undefined) throw invalidArgType('cb', 'Function', undefined);
    runWithCallback(task, (error: unknown, count = 0) => callback(error, count, data));
  }
  return Object.defineProperty(transfer, promisifyArgs, { value: results });
}

function throwIfFailed(error: unknown): void {
  if (error) throw error;
}

const warnOfBadPath = () =>
  warnDeprecated('Passing invalid argument types to fs.existsSync is deprecated', 'DEP0187');

function existence(path: unknown, onWrongType?: () => void) {
  try {
    return attributes.exists(path);
  } catch (error) {
    if (codeOf(error) === 'ERR_INVALID_ARG_TYPE') onWrongType?.();
    return undefined;
  }
}

function exists(path: unknown, callback: unknown): void {
  validateFunction(callback, 'cb');
  const task = existence(path);
  if (task) runWithCallback(task, (_: unknown, found = false) => callback(found));
  else callback(false);
}
Object.defineProperty(exists, promisifyCustom, {
  value: named('exists', 1, (path: unknown) => new Promise((resolve) => exists(path, resolve))),
});

const functions: Record<string, Callback> = {};
for (const [name, [operation, required]] of Object.entries(operations)) {
  functions[name] = named(name, required + 1, callingBack(operation, required));
  functions[`${name}Sync`] = named(`${name}Sync`, required, synchronous(operation));
}
Object.assign(functions.realpath, { native: callingBack(realpathNative, 1) });
Object.assign(functions.realpathSync, { native: synchronous(realpathNative) });

const fs = Object.assign(functions, {
  close: named('close', 1, callingBack(descriptors.close, 1, throwIfFailed)),
  opendir: named('opendir', 3, callingBack(operations.opendir[0], 1, undefined, 'callback')),
  closeSync: (fd: unknown) => runSync(descriptors.close(fd)),
  read: named(
    'read',
    6,
    transferring(descriptors.read, 0, ['bytesRead', 'buffer'], descriptors.readArguments),
  ),
  readSync(fd: unknown, buffer: unknown, ...rest: unknown[]) {
    const [, offset, length, position] = descriptors.readArguments([buffer, rest.shift(), ...rest]);
    return runSync(descriptors.read(fd, buffer, offset, length, position));
  },
  readv: named('readv', 4, transferring(descriptors.readv, 1, ['bytesRead', 'buffers'])),
  readvSync: named('readvSync', 3, synchronous(descriptors.readv)),
  write: named('write', 6, transferring(descriptors.write, 1, ['bytesWritten', 'buffer'])),
  writeSync: named('writeSync', 5, synchronous(descriptors.write)),
  writev: named('writev', 4, transferring(descriptors.writev, 1, ['bytesWritten', 'buffer'])),
  writevSync: named('writevSync', 3, synchronous(descriptors.writev)),
  exists,
  existsSync(path: unknown): boolean {
    const task = existence(path, warnOfBadPath);
    return task !== undefined && runSync(task) === true;
  },
  rmSync: (path: unknown, options?: unknown) => runSync(rmBlocking(path, options)),
  cpSync: (src: unknown, dest: unknown, options?: unknown) =>
    runSync(copier().cp(src, dest, options, true)),
  mkdtempDisposableSync: (prefix: unknown, options?: never) =>
    runSync(mkdtempDisposable(prefix, options, runSync, Symbol.dispose)),
  // Linux cannot change the mode of a link.
  lchmod: undefined,
  lchmodSync: undefined,
  // Programs also call these two with `new`.
  createReadStream: function (path: unknown, options?: unknown) {
    return new (streamClass('ReadStream'))(path, options);
  },
  createWriteStream: function (path: unknown, options?: unknown) {
    return new (streamClass('WriteStream'))(path, options);
  },
  watch: (filename: unknown, options?: unknown, listener?: unknown) =>
    load<typeof import('../internal/fs/watch.ts')>('../internal/fs/watch.ts').watch(
      filename,
      options,
      listener,
    ),
  watchFile: (filename: unknown, options: unknown, listener?: unknown) =>
    polling().watchFile(filename, options, listener),
  unwatchFile: (filename: unknown, listener?: unknown) => polling().unwatchFile(filename, listener),
  openAsBlob: (path: unknown, options?: unknown) => runAsPromise(blobs().openAsBlob(path, options)),
  openAsBlobSync: (path: unknown, options?: unknown) => runSync(blobs().openAsBlob(path, options)),
  _toUnixTimestamp: attributes.toUnixTimestamp,
  Dirent,
  Stats,
  constants,
});

/** A program may have replaced it. */
function streamClass(name: 'ReadStream' | 'WriteStream'): ReturnType<typeof streams>['ReadStream'] {
  return Reflect.get(functions, name) as never;
}

defineLazy(fs, {
  Utf8Stream: () =>
    load<typeof import('../internal/fs/utf8-stream.ts')>('../internal/fs/utf8-stream.ts')
      .Utf8Stream,
  Dir: () => dirs().Dir,
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
  FileReadStream: () => streams().ReadStream,
  FileWriteStream: () => streams().WriteStream,
  promises: () => load<typeof import('./fs/promises.ts')>('./fs/promises.ts').default,
});

export default fs;
