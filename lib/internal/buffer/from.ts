// The ways to make a Buffer from something else.
import { invalidArgType } from '../errors.ts';
import { isAnyArrayBuffer, isTypedArray, isUint8Array } from '../util/types.ts';
import { validateArray } from '../validate.ts';
import { allocate, RawBuffer, rangeOf } from './allocate.ts';
import type { Buffer } from './buffer.ts';
import { validateOffset } from './bulk.ts';
import { outOfBounds, validateBytes } from './checks.ts';
import { codecFor, encode, utf8 } from './codecs.ts';

const { set, fill } = Uint8Array.prototype;

function fromString(text: string, encoding: unknown): Buffer {
  return encode(text, typeof encoding === 'string' && encoding ? codecFor(encoding) : utf8);
}

function fromMemory(memory: ArrayBufferLike, byteOffset: unknown, length: unknown): Buffer {
  const offset = +(byteOffset as number) || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw outOfBounds('offset');
  if (length === undefined) return new RawBuffer(memory, offset);
  const size = +(length as number);
  if (size > room) throw outOfBounds('length');
  return new RawBuffer(memory, offset, Math.max(size || 0, 0));
}

function fromItems(items: ArrayLike<number>): Buffer {
  const length = items.length;
  if (typeof length !== 'number' || !(length >= 1)) return new RawBuffer(0);
  const buffer = allocate(Math.floor(length));
  set.call(buffer, items);
  return buffer;
}

type Source = ArrayLike<number> & {
  buffer?: unknown;
  type?: unknown;
  data?: unknown;
  [Symbol.toPrimitive]?: (hint: string) => unknown;
};

function fromObject(value: Source, encodingOrOffset: unknown, length: unknown): Buffer | undefined {
  if (isTypedArray(value)) return fromItems(value);
  if (!Array.isArray(value) && isAnyArrayBuffer(value)) {
    return fromMemory(value, encodingOrOffset, length);
  }
  const inner: unknown = value.valueOf?.();
  if (
    inner !== value &&
    inner !== null &&
    (typeof inner === 'string' || typeof inner === 'object')
  ) {
    return from(inner, encodingOrOffset, length);
  }
  const source: Source = value;
  if (source.length !== undefined || isAnyArrayBuffer(source.buffer)) return fromItems(source);
  if (source.type === 'Buffer' && Array.isArray(source.data)) return fromItems(source.data);
  if (typeof source[Symbol.toPrimitive] !== 'function') return undefined;
  const primitive = source[Symbol.toPrimitive]!('string');
  return typeof primitive === 'string' ? fromString(primitive, encodingOrOffset) : undefined;
}

export function from(value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (typeof value === 'string') return fromString(value, encodingOrOffset);
  const buffer =
    typeof value === 'object' && value && fromObject(value as Source, encodingOrOffset, length);
  if (buffer) return buffer;
  const kinds = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw invalidArgType('first argument', kinds, value);
}

export function copyBytesFrom(view: ArrayBufferView, offset?: number, length?: number): Buffer {
  if (!isTypedArray(view)) throw invalidArgType('view', ['TypedArray'], view);
  if (offset !== undefined) validateOffset(offset, 'offset');
  if (length !== undefined) validateOffset(length, 'length');
  const start = offset ?? 0;
  const count = Math.min(length ?? view.length, view.length - start);
  if (count <= 0) return new RawBuffer(0);
  const width = view.BYTES_PER_ELEMENT;
  return fromItems(new Uint8Array(view.buffer, view.byteOffset + start * width, count * width));
}

export function concat(list: readonly Uint8Array[], length?: number): Buffer {
  validateArray(list, 'list');
  if (list.length === 0) return new RawBuffer(0);
  if (length !== undefined) validateOffset(length, 'length');
  let total = 0;
  for (let index = 0; index < list.length; index++) {
    const part = list[index];
    if (!isUint8Array(part)) validateBytes(part, `list[${index}]`);
    total += part.byteLength;
  }
  const size = length ?? total;
  const joined = allocate(size);
  let used = 0;
  for (let index = 0; index < list.length && used < size; index++) {
    const part = list[index];
    const taken = Math.min(part.byteLength, size - used);
    if (taken > 0) set.call(joined, taken < part.byteLength ? rangeOf(part, 0, taken) : part, used);
    used += taken;
  }
  if (used < size) fill.call(joined, 0, used);
  return joined;
}
