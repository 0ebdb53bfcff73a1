// Checks and conversions for the arguments that file operations share.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { findCodec, utf8 } from '../buffer/codecs.ts';
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { fileURLToPath, isURL } from '../url/file-url.ts';
import { isUint8Array } from '../util/types.ts';
import { type Signal, toPermissions, validateAbortSignal, validateInt32 } from '../validate.ts';
import { constants } from './constants.ts';

export type Path = string | Buffer;

export function toPath(value: unknown, name = 'path'): Path {
  const path = typeof value === 'object' && isURL(value) ? fileURLToPath(value) : value;
  if (typeof path === 'string') {
    if (!path.includes('\0')) return path;
  } else if (!isUint8Array(path)) {
    throw invalidArgType(name, ['string', 'Buffer', 'URL'], path);
  } else if (!path.includes(0)) {
    return Buffer.isBuffer(path) ? path : bufferOver(path);
  }
  throw invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
}

/** `name` inside `folder`, with nothing normalised. */
export function childPath(folder: Path, name: Path): Path {
  if (typeof folder === 'string' && typeof name === 'string') return `${folder}/${name}`;
  return Buffer.concat([folder, '/', name].map((part) => Buffer.from(part)));
}

export const isDescriptor = (value: unknown): value is number =>
  typeof value === 'number' && value === (value | 0);

export function toDescriptor(fd: unknown): number {
  if (!isDescriptor(fd) || fd < 0) validateInt32(fd, 'fd', 0);
  return fd | 0;
}

export const toMode = (value: unknown, fallback?: number): number =>
  toPermissions(value ?? fallback ?? value, 'mode');

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

/** A flag is a letter for the access, perhaps one modifier on either side of it, and perhaps `+`. */
const FLAGS = new Map<unknown, number>();
for (const [letter, access, effects, modifiers] of [
  ['r', O_RDONLY, 0, { s: O_SYNC }],
  ['w', O_WRONLY, O_CREAT | O_TRUNC, { x: O_EXCL }],
  ['a', O_WRONLY, O_CREAT | O_APPEND, { x: O_EXCL, s: O_SYNC }],
] as const) {
  for (const [modifier, bit] of Object.entries({ '': 0, ...modifiers })) {
    for (const spelling of [letter + modifier, modifier + letter]) {
      FLAGS.set(spelling, access | effects | bit).set(`${spelling}+`, O_RDWR | effects | bit);
    }
  }
}

export function toFlags(flags: unknown): number {
  if (flags === undefined || flags === null) return O_RDONLY;
  if (typeof flags === 'number') {
    validateInt32(flags, 'flags');
    return flags;
  }
  const bits = FLAGS.get(flags);
  if (bits === undefined) throw invalidArgValue('flags', flags);
  return bits;
}

export type Options = { encoding?: string | null; signal?: Signal } & Record<string, unknown>;

const NO_OPTIONS: Options = Object.freeze(Object.create(null));

function validateEncoding(encoding: unknown): void {
  if (encoding && encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
    throw invalidArgValue('encoding', encoding, 'is invalid encoding');
  }
}

/** A string stands for the encoding. */
export function toOptions(value: unknown): Options {
  if (value === undefined || value === null || typeof value === 'function') return NO_OPTIONS;
  if (typeof value === 'string') {
    validateEncoding(value);
    return { encoding: value };
  }
  if (typeof value !== 'object') throw invalidArgType('options', ['string', 'Object'], value);
  const options = value as Options;
  validateEncoding(options.encoding);
  validateAbortSignal(options.signal, 'options.signal');
  return options;
}

/** Whether names must come from C++ as bytes, for `decodeName`. */
export const wantsRawNames = (encoding: unknown) =>
  Boolean(encoding) && findCodec(encoding) !== utf8;

export function decodeName(name: string, encoding: Options['encoding']): Path {
  if (!wantsRawNames(encoding)) return name;
  const bytes = Buffer.from(name, 'latin1');
  return encoding === 'buffer' ? bytes : bytes.toString(encoding!);
}
