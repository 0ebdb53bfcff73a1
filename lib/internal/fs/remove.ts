// `rm`, and the temporary folders that remove themselves.
import path from '../../node/path.ts';
import { setTimeout } from '../loop/timers.ts';
import { validateBoolean, validateInt32, validateObject, validateUint32 } from '../validate.ts';
import { childPath, type Options, type Path, toPath } from './arguments.ts';
import { lstat } from './attributes.ts';
import { codeOf, ENOENT, refusal } from './errors.ts';
import { listDirents } from './listing.ts';
import { mkdtemp, rmdir, unlink } from './names.ts';
import { type Steps, step, type Task } from './task.ts';

const GONE = [ENOENT];
const WORTH_RETRYING = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

function* removeFolder(folder: Path): Steps {
  try {
    let entries = yield* listDirents(folder);
    // A name that is not UTF-8 can be reached only by its bytes.
    if (entries.some(({ name }) => name.includes('\ufffd')))
      entries = yield* listDirents(folder, 'buffer');
    yield entries.map((entry) => remove(childPath(folder, entry.name), entry.isDirectory()));
  } catch (error) {
    // An empty folder can go even if it cannot be read.
    if (codeOf(error) !== 'ENOENT') {
      try {
        yield rmdir(folder);
      } catch {
        throw error;
      }
    }
  }
  yield rmdir(folder).tolerating(GONE);
}

const remove = (file: Path, isFolder: boolean): Task =>
  isFolder ? removeFolder(file) : unlink(file).tolerating(GONE);

interface Settings {
  force: boolean;
  recursive: boolean;
  maxRetries: number;
  retryDelay: number;
}

function* removeAny(file: Path, settings: Settings, blocking: boolean): Steps {
  const stats = yield* step(lstat(file, { throwIfNoEntry: !settings.force }));
  if (stats === undefined) return;
  if (stats.isDirectory() && !settings.recursive) {
    const info = { code: 'EISDIR', message: 'is a directory', path: `${file}`, syscall: 'rm' };
    throw refusal('ERR_FS_EISDIR', 'Path is a directory', info);
  }
  for (let attempt = 1; ; attempt++) {
    try {
      return yield* step(remove(file, stats.isDirectory()));
    } catch (error) {
      if (attempt > settings.maxRetries || !WORTH_RETRYING.includes(codeOf(error))) throw error;
    }
    const delay = attempt * settings.retryDelay;
    if (blocking) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    else yield new Promise((resolve) => setTimeout(resolve, delay));
  }
}

const remover =
  (blocking: boolean) =>
  (file: unknown, options: unknown = {}) => {
    const name = toPath(file);
    validateObject(options, 'options');
    const defaults = { force: false, recursive: false, maxRetries: 0, retryDelay: 100 };
    const settings = { ...defaults, ...options };
    validateBoolean(settings.recursive, 'options.recursive');
    validateInt32(settings.retryDelay, 'options.retryDelay', 0);
    validateUint32(settings.maxRetries, 'options.maxRetries');
    validateBoolean(settings.force, 'options.force');
    return removeAny(name, settings, blocking);
  };

export const rm = remover(false);
/** Waits between attempts by blocking the thread. */
export const rmBlocking = remover(true);

/** `run` runs the removal, and `dispose` is the symbol that `using` or `await using` calls. */
export function* mkdtempDisposable(
  prefix: unknown,
  options: Options | undefined,
  run: (task: Task) => unknown,
  dispose: symbol,
): Steps<object> {
  const base = path.resolve();
  const folder = yield* step(mkdtemp(prefix, options));
  const absolute = path.resolve(base, folder.toString());
  const remove = () => run(rm(absolute, { recursive: true, force: true }));
  return { __proto__: null, path: folder, remove, [dispose]: remove };
}
