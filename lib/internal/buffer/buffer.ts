// The `Buffer` constructor and its static methods.
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { validateInteger, validateNumber } from '../validate.ts';
import { allocate, allocateAligned, allocateAlone, pool, RawBuffer } from './allocate.ts';
import { compare, fill } from './bulk.ts';
import { MAX_LENGTH, validateBytes } from './checks.ts';
import { findCodec, utf8 } from './codecs.ts';
import { concat, copyBytesFrom, from } from './from.ts';
import { bufferMethods, type Methods } from './methods.ts';
import { type NumberMethods, numberMethods } from './numbers.ts';

export type Buffer = Methods & NumberMethods & Uint8Array<ArrayBuffer>;

function checkedSize(size: unknown): number {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  return Math.floor(size);
}

function aligned(size: number, alignment: unknown): Buffer {
  validateInteger(alignment, 'alignment', 1, 2 ** 30);
  if ((alignment & (alignment - 1)) !== 0) {
    throw invalidArgValue('alignment', alignment, 'must be a power of two');
  }
  return allocateAligned(size, alignment);
}

const statics = {
  poolSize: pool.settings.poolSize,
  from,
  copyBytesFrom,

  of(...items: number[]): Buffer {
    return new RawBuffer(items);
  },

  alloc(size: number, value?: unknown, encoding?: string): Buffer {
    const length = checkedSize(size);
    if (value === undefined || value === 0 || length === 0) return new RawBuffer(length);
    const buffer = allocateAlone(length);
    fill(buffer, value, 0, length, encoding);
    return buffer;
  },

  allocUnsafe(size: number, alignment?: number): Buffer {
    const length = checkedSize(size);
    return alignment === undefined ? allocate(length) : aligned(length, alignment);
  },

  allocUnsafeSlow(size: number, alignment?: number): Buffer {
    const length = checkedSize(size);
    return alignment === undefined ? allocateAlone(length) : aligned(length, alignment);
  },

  isBuffer(value: unknown): value is Buffer {
    return value instanceof RawBuffer;
  },

  compare(buf1: Uint8Array, buf2: Uint8Array): number {
    validateBytes(buf1, 'buf1');
    validateBytes(buf2, 'buf2');
    return compare(buf1, buf2);
  },

  isEncoding(encoding: unknown): boolean {
    return typeof encoding === 'string' && findCodec(encoding) !== undefined;
  },

  concat,

  byteLength(value: string | ArrayBufferView | ArrayBufferLike, encoding?: string): number {
    if (typeof value === 'string') {
      return ((encoding && findCodec(encoding)) || utf8).byteLength(value);
    }
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
};

// Not a class, since old programs call it without `new`.
const construct = function Buffer(value: unknown, encodingOrOffset: unknown, length: unknown) {
  load<typeof import('./deprecation.ts')>('./deprecation.ts').warnOfConstructor(Buffer);
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw invalidArgType('string', 'string', value);
  return statics.alloc(value);
};

export const Buffer = Object.assign(construct, statics) as unknown as typeof statics &
  typeof RawBuffer;
Buffer.prototype = RawBuffer.prototype;
Object.defineProperty(Buffer, Symbol.species, { value: RawBuffer, configurable: true });
Object.setPrototypeOf(Buffer, Uint8Array);
pool.settings = Buffer;

Object.assign(Buffer.prototype, { constructor: Buffer }, numberMethods, bufferMethods);
for (const [name, modern] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
] as const) {
  Object.defineProperty(Buffer.prototype, name, {
    enumerable: true,
    get() {
      return this instanceof RawBuffer ? this[modern] : undefined;
    },
  });
}
