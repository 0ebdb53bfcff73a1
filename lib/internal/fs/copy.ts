// `cp`: files, links and whole trees.
import path from '../../node/path.ts';
import { codedError, describeType, incompatibleOptions } from '../errors.ts';
import { validateBoolean, validateFunction, validateInteger, validateObject } from '../validate.ts';
import { toPath } from './arguments.ts';
import { chmod, lstat, stat, statIfAny, utimes } from './attributes.ts';
import { refusal } from './errors.ts';
import { listDirents } from './listing.ts';
import { copyFile, mkdir, readlink, symlink, unlink } from './names.ts';
import type { Stats } from './stats.ts';
import { type Steps, step } from './task.ts';

const DEFAULTS = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

type Settings = typeof DEFAULTS & { mode?: number; filter?: Callback; blocking: boolean };

/** Each refusal's code, with its summary and the errno that is closest to it. */
const REFUSALS = {
  ERR_FS_CP_EINVAL: ['Invalid src or dest', 'EINVAL'],
  ERR_FS_CP_EEXIST: ['Target already exists', 'EEXIST'],
  ERR_FS_CP_DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  ERR_FS_CP_NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL'],
  ERR_FS_CP_SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  ERR_FS_CP_FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  ERR_FS_EISDIR: ['Path is a directory', 'EISDIR'],
};

function refuse(code: keyof typeof REFUSALS, message: string, file: string): never {
  const [summary, errno] = REFUSALS[code];
  throw refusal(code, summary, { message, path: file, syscall: 'cp', code: errno });
}

const isSameFile = (a: Stats, b: Stats | undefined) => a.ino === b?.ino && a.dev === b.dev;
const isWithin = (folder: string, file: string) =>
  `${path.resolve(file)}/`.startsWith(path.join(path.resolve(folder), '/'));

function* passesFilter(src: string, dest: string, { filter, blocking }: Settings): Steps<unknown> {
  if (filter === undefined) return true;
  const verdict = filter(src, dest);
  if (!(verdict instanceof Promise)) return verdict;
  if (!blocking) return yield verdict;
  const message = `Expected boolean to be returned from the "filter" function but got ${describeType(verdict)}.`;
  throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

/** Links can lead `dest` back into `src`, so its parents are compared by identity too. */
function* refuseCopyIntoSelf(src: string, source: Stats, dest: string): Steps {
  let inside = isWithin(src, dest);
  for (
    let parent = path.resolve(dest, '..');
    !inside && parent !== '/';
    parent = path.dirname(parent)
  ) {
    inside = isSameFile(source, yield* step(statIfAny(parent, true, true)));
  }
  if (inside)
    refuse('ERR_FS_CP_EINVAL', `cannot copy ${src} to a subdirectory of self ${dest}`, dest);
}

function* copyContents(
  src: string,
  dest: string,
  existing: Stats | undefined,
  settings: Settings,
): Steps {
  if (existing && !settings.force) {
    if (settings.errorOnExist) refuse('ERR_FS_CP_EEXIST', `${dest} already exists`, dest);
    return;
  }
  if (existing) yield unlink(dest);
  yield copyFile(src, dest, settings.mode);
  if (!settings.preserveTimestamps) return;
  // Read again, since the copy has changed the time of access.
  const { atime, mtime } = yield* step(stat(src));
  yield utimes(dest, atime, mtime);
}

function* copyLink(
  src: string,
  dest: string,
  existing: Stats | undefined,
  settings: Settings,
): Steps {
  let target = (yield* step(readlink(src))) as string;
  if (!settings.verbatimSymlinks) target = path.resolve(path.dirname(src), target);
  if (existing?.isSymbolicLink()) {
    const old = path.resolve(path.dirname(dest), (yield* step(readlink(dest))) as string);
    if ((yield* step(statIfAny(src, true)))?.isDirectory()) {
      if (isWithin(target, old)) {
        refuse('ERR_FS_CP_EINVAL', `cannot copy ${target} to a subdirectory of self ${old}`, dest);
      }
      if (isWithin(old, target)) {
        refuse('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${old} with ${target}`, dest);
      }
    }
    yield unlink(dest);
  }
  yield symlink(target, dest);
}

function* copyFolder(
  src: string,
  dest: string,
  source: Stats,
  existing: Stats | undefined,
  settings: Settings,
): Steps {
  if (!existing) yield mkdir(dest);
  else if (settings.errorOnExist && !settings.force && !settings.blocking) {
    refuse('ERR_FS_CP_EEXIST', `${dest} already exists`, dest);
  }
  for (const { name } of yield* listDirents(src)) {
    yield* copy(path.join(src, name as string), path.join(dest, name as string), settings, false);
  }
  if (!existing) yield chmod(dest, Number(source.mode));
}

function* copy(src: string, dest: string, settings: Settings, isRoot: boolean): Steps {
  if (!(yield* passesFilter(src, dest, settings))) return;
  const source = yield* step((settings.dereference ? stat : lstat)(src, { bigint: true }));
  const existing = yield* step(statIfAny(dest, settings.dereference, true));
  if (isSameFile(source, existing))
    refuse('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', dest);
  if (source.isDirectory()) {
    if (existing && !existing.isDirectory()) {
      refuse(
        'ERR_FS_CP_DIR_TO_NON_DIR',
        `cannot overwrite non-directory ${dest} with directory ${src}`,
        dest,
      );
    }
    if (isRoot) yield* refuseCopyIntoSelf(src, source, dest);
    if (!settings.recursive) refuse('ERR_FS_EISDIR', `${src} is a directory (not copied)`, src);
  } else if (existing?.isDirectory()) {
    refuse(
      'ERR_FS_CP_NON_DIR_TO_DIR',
      `cannot overwrite directory ${dest} with non-directory ${src}`,
      dest,
    );
  }
  if (source.isSocket()) refuse('ERR_FS_CP_SOCKET', `cannot copy a socket file: ${dest}`, dest);
  if (source.isFIFO()) refuse('ERR_FS_CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${dest}`, dest);
  if (isRoot && !existing) yield mkdir(path.dirname(dest), { recursive: true });
  if (source.isDirectory()) yield* copyFolder(src, dest, source, existing, settings);
  else if (source.isSymbolicLink()) yield* copyLink(src, dest, existing, settings);
  else yield* copyContents(src, dest, existing, settings);
}

export function cp(src: unknown, dest: unknown, options: unknown = {}, blocking = false): Steps {
  validateObject(options, 'options');
  const settings: Settings = { ...DEFAULTS, ...options, blocking };
  for (const name of Object.keys(DEFAULTS))
    validateBoolean(Reflect.get(settings, name), `options.${name}`);
  validateInteger(settings.mode ?? 0, 'mode', 0, 7);
  if (settings.filter !== undefined) validateFunction(settings.filter, 'options.filter');
  if (settings.dereference && settings.verbatimSymlinks) {
    throw incompatibleOptions('dereference', 'verbatimSymlinks');
  }
  return copy(`${toPath(src, 'src')}`, `${toPath(dest, 'dest')}`, settings, true);
}
