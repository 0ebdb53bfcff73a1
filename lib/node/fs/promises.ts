import { toPath } from '../../internal/fs/arguments.ts';
import { constants } from '../../internal/fs/constants.ts';
import { open } from '../../internal/fs/descriptors.ts';
import { FileHandle } from '../../internal/fs/file-handle.ts';
import { named, type Operation, promising } from '../../internal/fs/flavors.ts';
import { realpathNative } from '../../internal/fs/names.ts';
import { globber, type Operations, pathOperations } from '../../internal/fs/operations.ts';
import { mkdtempDisposable } from '../../internal/fs/remove.ts';
import { runAsPromise, step } from '../../internal/fs/task.ts';
import { appendFileFromAny, readFile, writeFileFromAny } from '../../internal/fs/whole-file.ts';
import { notImplemented } from '../../internal/streams/errors.ts';

/** These take a FileHandle where the other APIs take a descriptor. */
function orHandle(operation: Operation, syscall: string): Operation {
  return (file, data, options) =>
    typeof file === 'object' && file instanceof FileHandle
      ? step(FileHandle.use(file, syscall, (fd) => operation(fd, data, options)))
      : operation(typeof file === 'string' ? file : toPath(file), data, options);
}

function lchmod(): never {
  throw notImplemented('lchmod()');
}

const operations: Operations = {
  ...pathOperations,
  open: [
    (path, flags, mode) => open(path, flags, mode).giving((fd: number) => new FileHandle(fd)),
    1,
  ],
  readFile: [orHandle(readFile, 'readFile'), 1],
  writeFile: [orHandle(writeFileFromAny, 'writeFile'), 2],
  appendFile: [orHandle(appendFileFromAny, 'writeFile'), 2],
  realpath: [realpathNative, 1],
  lchmod: [lchmod, 2],
  mkdtempDisposable: [
    (prefix, options) => mkdtempDisposable(prefix, options, runAsPromise, Symbol.asyncDispose),
    1,
  ],
};

const functions = Object.entries(operations).map(
  ([name, [operation, required]]) => [name, named(name, required, promising(operation))] as const,
);

const promises = {
  glob: (pattern: unknown, options?: unknown) => globber().globOneByOne(pattern, options),
  watch: (filename: unknown, options?: unknown) =>
    load<typeof import('../../internal/fs/watch.ts')>('../../internal/fs/watch.ts').watchOneByOne(
      filename,
      options,
    ),
  constants,
};

export default Object.assign(Object.fromEntries(functions), promises);
