// Making, moving, resolving and removing single names.
import path from '../../node/path.ts';
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgValue } from '../errors.ts';
import { emitWarning } from '../process/warnings.ts';
import { isURL } from '../url/file-url.ts';
import { validateBoolean, validateObject, validateOneOf } from '../validate.ts';
import {
  decodeName,
  type Options,
  type Path,
  toMode,
  toOptions,
  toPath,
  wantsRawNames,
} from './arguments.ts';
import { lstat, stat, toModeBits } from './attributes.ts';
import { names as native } from './native.ts';
import { Call, type Native, type Steps, step } from './task.ts';

const onPair = (syscall: keyof typeof native, from: Path, to: Path, flags = 0) =>
  new Call(syscall, native[syscall], from, to, flags).naming(from, to);

export const rename = (oldPath: unknown, newPath: unknown) =>
  onPair('rename', toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath'));

export const link = (existingPath: unknown, newPath: unknown) =>
  onPair('link', toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath'));

export const copyFile = (src: unknown, dest: unknown, mode?: unknown) =>
  onPair('copyfile', toPath(src, 'src'), toPath(dest, 'dest'), toModeBits(mode));

export function symlink(target: unknown, file: unknown, type?: unknown) {
  validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return onPair('symlink', toPath(target, 'target'), toPath(file));
}

export function unlink(file: unknown) {
  const name = toPath(file);
  return new Call('unlink', native.unlink, name).naming(name);
}

export function rmdir(file: unknown, options: unknown = {}) {
  const name = toPath(file);
  validateObject(options, 'options');
  const { recursive } = options as Options;
  if (recursive !== undefined)
    throw invalidArgValue('options.recursive', recursive, 'is no longer supported');
  return new Call('rmdir', native.rmdir, name).naming(name);
}

export function mkdir(file: unknown, options?: unknown): Call<string | undefined> {
  const name = toPath(file);
  const isMode = typeof options === 'number' || typeof options === 'string';
  const { recursive = false, mode } = isMode ? { mode: options } : ((options ?? {}) as Options);
  validateBoolean(recursive, 'options.recursive');
  return new Call('mkdir', recursive ? native.mkdirp : native.mkdir, name, toMode(mode, 0o777))
    .naming(name)
    .giving((first) => (typeof first === 'string' ? first : undefined));
}

function naming(syscall: string, operation: Native, name: Path, options: unknown): Call<Path> {
  const { encoding } = toOptions(options);
  return new Call(syscall, operation, name, wantsRawNames(encoding))
    .naming(name)
    .giving((result: string) => decodeName(result, encoding));
}

let warnedOfPrefix = false;

export function mkdtemp(prefix: unknown, options?: unknown) {
  const start = toPath(prefix, 'prefix');
  if (!warnedOfPrefix && start.toString().endsWith('X')) {
    warnedOfPrefix = true;
    emitWarning(
      'mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html',
    );
  }
  const pattern =
    typeof start === 'string' ? `${start}XXXXXX` : Buffer.concat([start, Buffer.from('XXXXXX')]);
  return naming('mkdtemp', native.mkdtemp, pattern, options);
}

export const readlink = (file: unknown, options?: unknown) =>
  naming('readlink', native.readlink, toPath(file), options);

export const realpathNative = (file: unknown, options?: unknown) =>
  naming('realpath', native.realpath, toPath(file), options);

/** Names the part that is missing, and follows links such as /dev/stdin as far as they have names. */
function* followParts(absolute: string): Steps<string> {
  let known = '/';
  let parts = absolute.split('/');
  while (parts.length > 0) {
    const current = path.join(known, parts.shift()!);
    if (!(yield* step(lstat(current))).isSymbolicLink()) {
      known = current;
      continue;
    }
    const target = yield* step(stat(current));
    const next = path.resolve(known, (yield* step(readlink(current))) as string, ...parts);
    if ((target.isFIFO() || target.isSocket()) && /:\[\d+\]$/.test(next)) return next;
    known = '/';
    parts = next.split('/');
  }
  return known;
}

function* resolveFully(absolute: string, encoding: Options['encoding']): Steps<Path> {
  try {
    return yield* step(realpathNative(absolute, encoding));
  } catch {
    const found = yield* followParts(absolute);
    return wantsRawNames(encoding) ? decodeName(Buffer.from(found).latin1Slice(), encoding) : found;
  }
}

/** Unlike the system's, it resolves `..` before it looks at links. */
export function realpath(file: unknown, options?: unknown) {
  const { encoding } = toOptions(options);
  const name = toPath(isURL(file) ? file : `${file}`);
  return resolveFully(path.resolve(name as string), encoding);
}
