// Opening, reading, writing and closing files.
import { Buffer } from '../buffer/buffer.ts';
import { validateView } from '../buffer/checks.ts';
import { normalizeEncoding } from '../buffer/codecs.ts';
import { invalidArgType, invalidArgValue, outOfRange } from '../errors.ts';
import { validateInt32, validateInteger, validateObject } from '../validate.ts';
import { toDescriptor, toFlags, toMode, toPath } from './arguments.ts';
import { descriptors as native } from './native.ts';
import { Call, type Steps, settled, type Task } from './task.ts';

const count = (value: number) => value;
const nothingMoved = () => settled(() => 0);

export function open(file: unknown, flags?: unknown, mode?: unknown) {
  const path = toPath(file);
  return new Call('open', native.open, path, toFlags(flags), toMode(mode, 0o666))
    .naming(path)
    .giving(count);
}

export const close = (fd: unknown) => new Call('close', native.close, toDescriptor(fd));
export const fsync = (fd: unknown) => new Call('fsync', native.fsync, toDescriptor(fd));
export const fdatasync = (fd: unknown) => new Call('fdatasync', native.fdatasync, toDescriptor(fd));

/** Opens a file for `use`, and closes it whatever happens. */
export function* withOpen<T>(opening: Task<number>, use: (fd: number) => Task<T>): Steps<T> {
  const fd = (yield opening) as number;
  try {
    return (yield use(fd)) as T;
  } finally {
    yield close(fd);
  }
}

function toSize(length: unknown = 0): number {
  validateInteger(length, 'len');
  return Math.max(length, 0);
}

export function ftruncate(fd: unknown, length?: unknown) {
  const size = toSize(length);
  return new Call('ftruncate', native.ftruncate, toDescriptor(fd), size);
}

export function truncate(path: unknown, length?: unknown) {
  const size = toSize(length);
  return withOpen(open(path, 'r+'), (fd) => ftruncate(fd, size));
}

function readPosition(position: unknown, length: number): number | bigint {
  if (position === undefined || position === null) return -1;
  if (typeof position === 'number') {
    validateInteger(position, 'position', -1);
    return position;
  }
  if (typeof position !== 'bigint')
    throw invalidArgType('position', ['integer', 'bigint'], position);
  const last = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > last)
    throw outOfRange('position', `>= -1 && <= ${last}`, position);
  return position;
}

/** Anything but a whole number means the current position. */
const loosePosition = (position: unknown) =>
  Number.isSafeInteger(position) || typeof position === 'bigint' ? position : -1;

interface Span {
  buffer?: unknown;
  offset?: unknown;
  length?: unknown;
  position?: unknown;
}

export function read(
  fd: unknown,
  buffer: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
): Task<number> {
  const descriptor = toDescriptor(fd);
  validateView(buffer, 'buffer');
  const start = offset ?? 0;
  validateInteger(start, 'offset', 0);
  const room = buffer.byteLength - start;
  const size = length === undefined ? room : (length as number) | 0;
  const from = readPosition(position, size);
  if (size === 0) return nothingMoved();
  if (buffer.byteLength === 0)
    throw invalidArgValue('buffer', buffer, 'is empty and cannot be written');
  if (size < 0) throw outOfRange('length', '>= 0', size);
  if (size > room) throw outOfRange('length', `<= ${room}`, size);
  return new Call('read', native.read, descriptor, buffer, start, size, from).giving(count);
}

function toSpan(options: unknown): Span {
  if (options === undefined || options === null) return {};
  validateObject(options, 'options');
  return options;
}

type ReadArguments = [buffer: unknown, offset?: unknown, length?: unknown, position?: unknown];

/** What follows the descriptor may be `(options)`, `(buffer, options)` or the plain four. */
export function readArguments(args: unknown[]): ReadArguments {
  if (args.length > 2 && (typeof args[1] !== 'object' || args[1] === null))
    return args as ReadArguments;
  const hasBuffer = args.length > 1 || ArrayBuffer.isView(args[0]);
  const {
    buffer = hasBuffer ? undefined : Buffer.alloc(16384),
    offset,
    length,
    position,
  } = toSpan(args[hasBuffer ? 1 : 0]);
  return [hasBuffer ? args[0] : buffer, offset, length, position];
}

export const writeRange = (
  fd: number,
  bytes: ArrayBufferView,
  offset: number,
  size: number,
  position: unknown = -1,
) => new Call('write', native.write, fd, bytes, offset, size, position).giving(count);

export function notWritable(name: string, value: unknown): Error {
  return invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

function writeText(fd: number, text: string, position: unknown, encoding: unknown) {
  const name = normalizeEncoding(encoding) ?? 'utf8';
  if (name === 'hex' && text.length % 2 !== 0) {
    throw invalidArgValue('encoding', encoding, `is invalid for data of length ${text.length}`);
  }
  const bytes = Buffer.from(text, name);
  return writeRange(fd, bytes, 0, bytes.length, loosePosition(position));
}

/** After text come a position and an encoding; after bytes, options or the plain three. */
export function write(
  fd: unknown,
  data: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
) {
  const descriptor = toDescriptor(fd);
  if (typeof data === 'string') return writeText(descriptor, data, offset, length);
  if (!ArrayBuffer.isView(data)) throw notWritable('buffer', data);
  if (typeof offset === 'object' && offset !== null)
    ({ offset, length, position } = offset as Span);
  const start = offset ?? 0;
  validateInteger(start, 'offset', 0);
  const room = data.byteLength - start;
  const size = typeof length === 'number' ? length : room;
  if (room < 0) throw outOfRange('offset', `<= ${data.byteLength}`, start);
  if (size > room) throw outOfRange('length', `<= ${room}`, size);
  if (size < 0) throw outOfRange('length', '>= 0', size);
  validateInt32(size, 'length', 0);
  return writeRange(descriptor, data, start, size, loosePosition(position));
}

const vectored =
  (syscall: 'read' | 'write') =>
  (fd: unknown, buffers: unknown, position?: unknown): Task<number> => {
    const descriptor = toDescriptor(fd);
    // A copy, so that the program cannot change the list once it has been checked.
    const list = Array.isArray(buffers) ? Array.from(buffers) : undefined;
    if (!list?.every(ArrayBuffer.isView))
      throw invalidArgType('buffers', 'ArrayBufferView[]', buffers);
    if (list.length === 0 && syscall === 'write') return nothingMoved();
    return new Call(
      syscall,
      native[`${syscall}v`],
      descriptor,
      list,
      loosePosition(position),
    ).giving(count);
  };

export const readv = vectored('read');
export const writev = vectored('write');
