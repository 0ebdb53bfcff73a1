// `Buffer.prototype`, apart from the methods for numbers. All work on a plain Uint8Array too.
import { codedError, wrongType } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { introspection } from '../util/introspection.ts';
import { RawBuffer } from './allocate.ts';
import type { Buffer } from './buffer.ts';
import { compare, compareRanges, copy, fill, swap, validateOffset } from './bulk.ts';
import { outOfBounds, validateBytes } from './checks.ts';
import { type Codec, codecFor, utf8 } from './codecs.ts';
import { memory } from './native.ts';
import { search } from './search.ts';

export const inspection = { maxBytes: 50 };

const mustBe = (kind: string) => wrongType(`argument must be a ${kind}`);

function read(bytes: Uint8Array, codec: Codec, start: number, end: number): string {
  if (!ArrayBuffer.isView(bytes)) throw mustBe('buffer');
  return start < end ? codec.read(bytes, start, end) : '';
}

function write(bytes: Uint8Array, codec: Codec, text: unknown, start: number, size: number) {
  if (!ArrayBuffer.isView(bytes)) throw mustBe('buffer');
  if (typeof text !== 'string') throw mustBe('string');
  return codec.write(bytes, text, start, Math.min(start + size, bytes.length));
}

const clamp = (index: number, length: number) =>
  index > 0 ? Math.min(Math.trunc(index), length) : 0;

/** A negative index counts from the end. */
function relative(value: unknown, length: number): number {
  const index = Math.trunc(value as number);
  return clamp(index < 0 ? index + length : index, length);
}

function subarray(bytes: Uint8Array, start: unknown, end: unknown): Buffer {
  const length = bytes.length;
  const from = start === undefined ? 0 : relative(start, length);
  const to = end === undefined ? length : relative(end, length);
  return new RawBuffer(bytes.buffer, bytes.byteOffset + from, to > from ? to - from : 0);
}

/** The properties that a program has added, as `inspect` shows them. */
function describeExtras(bytes: Uint8Array, options: { showHidden?: boolean }): string {
  const keys = introspection.getOwnNonIndexProperties(bytes, !options.showHidden);
  if (keys.length === 0) return '';
  const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(bytes, key)]));
  return inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2);
}

export interface Methods extends RawMethods {
  toString(encoding?: string, start?: number, end?: number): string;
  write(
    text: string,
    offset?: number | string,
    length?: number | string,
    encoding?: string,
  ): number;
  toJSON(): { type: 'Buffer'; data: number[] };
  inspect(depth?: number, options?: object): string;
  subarray(start?: number, end?: number): Buffer;
  slice(start?: number, end?: number): Buffer;
  copy(target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number;
  fill(value: unknown, offset?: number | string, end?: number | string, encoding?: string): Buffer;
  equals(otherBuffer: Uint8Array): boolean;
  compare(target: Uint8Array, ...ranges: number[]): number;
  indexOf(value: unknown, byteOffset?: unknown, end?: unknown, encoding?: string): number;
  lastIndexOf(value: unknown, byteOffset?: unknown, end?: unknown, encoding?: string): number;
  includes(value: unknown, byteOffset?: unknown, end?: unknown, encoding?: string): boolean;
  swap16(): Buffer;
  swap32(): Buffer;
  swap64(): Buffer;
}

const methods: Omit<Methods, keyof RawMethods> & ThisType<Uint8Array> = {
  toString(encoding, start, end) {
    const length = this.length;
    const from = start === undefined ? 0 : clamp(+start, length);
    const to = end === undefined ? length : clamp(+end, length);
    return to <= from ? '' : read(this, codecFor(encoding), from, to);
  },

  write(text, offset, length, encoding) {
    if (offset === undefined || (typeof offset === 'string' && length === undefined)) {
      return write(this, offset ? codecFor(offset) : utf8, text, 0, this.length);
    }
    validateOffset(offset, 'offset', this.length);
    if (typeof length === 'string') encoding = length;
    else if (length !== undefined) validateOffset(length, 'length', this.length);
    const size = typeof length === 'number' ? length : this.length;
    return write(this, encoding ? codecFor(encoding) : utf8, text, offset, size);
  },

  toJSON() {
    const data = new Array<number>(this.length);
    for (let at = 0; at < data.length; at++) data[at] = this[at];
    return { type: 'Buffer', data };
  },

  inspect(_depth, options) {
    const shown = Math.min(this.length, Math.floor(inspection.maxBytes));
    const hidden = this.length - shown;
    let bytes = read(this, codecFor('hex'), 0, shown).replace(/..(?!$)/g, '$& ');
    if (hidden > 0) bytes += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
    const parts = [bytes, options && describeExtras(this, options)];
    return `<${this.constructor?.name || 'Buffer'} ${parts.filter(Boolean).join(', ')}>`;
  },

  subarray(start, end) {
    return subarray(this, start, end);
  },

  slice(start, end) {
    return this.subarray(start, end) as Buffer;
  },

  copy(target, targetStart, sourceStart, sourceEnd) {
    return copy(this, target, targetStart, sourceStart, sourceEnd);
  },

  fill(value, offset, end, encoding) {
    fill(this, value, offset, end, encoding);
    return this as Buffer;
  },

  equals(otherBuffer) {
    validateBytes(otherBuffer, 'otherBuffer');
    return this.length === otherBuffer.length && compare(this, otherBuffer) === 0;
  },

  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    validateBytes(target, 'target');
    if (arguments.length === 1) return compare(this, target);
    return compareRanges(this, target, targetStart, targetEnd, sourceStart, sourceEnd);
  },

  indexOf: function (value, byteOffset, end, encoding) {
    return search(this, value, byteOffset, end, encoding, true);
  },

  lastIndexOf: function (value, byteOffset, end, encoding) {
    return search(this, value, byteOffset, end, encoding, false);
  },

  includes(value, byteOffset, end, encoding) {
    return search(this, value, byteOffset, end, encoding, true) !== -1;
  },

  swap16() {
    swap(this, 2, memory.swap16);
    return this as Buffer;
  },

  swap32() {
    swap(this, 4, memory.swap32);
    return this as Buffer;
  },

  swap64() {
    swap(this, 8, memory.swap64);
    return this as Buffer;
  },
};

const SLICED = ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8'] as const;

type RawMethods = Record<
  `${(typeof SLICED)[number]}Slice`,
  (start?: number, end?: number) => string
> &
  Record<`${(typeof SLICED)[number]}Write`, (text: string, at?: number, size?: number) => number>;

const badIndex = () => codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');

/** `utf8Slice`, `utf8Write` and their like are undocumented, but packages call them for speed. */
function methodsOf(name: string) {
  const codec = codecFor(name);
  const refusesExcess = codec.name === 'utf8' || codec.name === 'latin1' || codec.name === 'ascii';
  return {
    [`${name}Slice`](this: Uint8Array, start = 0, end = this.length) {
      if (start < 0 || end < 0 || (start <= this.length && end > this.length)) throw badIndex();
      return read(this, codec, clamp(start, this.length), clamp(end, this.length));
    },
    [`${name}Write`](this: Uint8Array, text: string, offset = 0, size = this.length - offset) {
      if (!refusesExcess && (offset < 0 || (size < 0 && offset <= this.length))) throw badIndex();
      if (offset < 0 || offset > this.length) throw outOfBounds('offset');
      if (size < 0 || (refusesExcess && size > this.length - offset)) throw outOfBounds('length');
      return write(this, codec, text, clamp(offset, this.length), clamp(size, this.length));
    },
  };
}

export const bufferMethods = Object.assign({}, ...SLICED.map(methodsOf), methods, {
  toLocaleString: methods.toString,
  [inspectCustom]: methods.inspect,
});
