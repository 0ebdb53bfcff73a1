// Buffer's encodings: how each turns bytes into text and back.
import { type CodedError, codedError } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { allocateAlone, pool, RawBuffer, rangeOf, reserve, take } from './allocate.ts';
import type { Buffer } from './buffer.ts';
import { MAX_STRING_LENGTH, stringTooLong } from './checks.ts';
import { encodings } from './native.ts';

export type Encoding = 'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'hex' | 'base64' | 'base64url';

/** Ranges lie inside `bytes`. */
export interface Codec {
  name: Encoding;
  read(bytes: Uint8Array, start: number, end: number): string;
  /** Writes as much as fits, and returns how many bytes that was. */
  write(bytes: Uint8Array, text: string, start: number, end: number): number;
  /** Too high for hex and base64 with stray characters. */
  byteLength(text: string): number;
}

const { readUtf8, readLatin1, readAscii, readUtf16, utf8Length } = encodings;
const { writeUtf8, writeLatin1, writeUtf16, writeHex, writeBase64 } = encodings;

/** Up to this length a loop here is quicker than a call into C++. */
const SHORT_TEXT = 24;
/** From this length V8's vector code for base64 repays the cost of a view. */
const LONG_BASE64 = 128;

/** Copies `text` if it is short, fits and has only characters below `limit`. */
function copyShort(bytes: Uint8Array, text: string, start: number, end: number, limit: number) {
  const length = text.length;
  if (length > SHORT_TEXT || length > end - start) return false;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= limit) return false;
    bytes[start + at] = code;
  }
  return true;
}

export const utf8: Codec = {
  name: 'utf8',
  read: readUtf8,
  write: (bytes, text, start, end) =>
    copyShort(bytes, text, start, end, 0x80) ? text.length : writeUtf8(bytes, text, start, end),
  byteLength(text) {
    if (text.length > SHORT_TEXT) return utf8Length(text);
    for (let at = 0; at < text.length; at++) {
      if (text.charCodeAt(at) >= 0x80) return utf8Length(text);
    }
    return text.length;
  },
};

export const latin1: Codec = {
  name: 'latin1',
  read: readLatin1,
  write: (bytes, text, start, end) =>
    copyShort(bytes, text, start, end, 0x10000)
      ? text.length
      : writeLatin1(bytes, text, start, end),
  byteLength: (text) => text.length,
};

const ascii: Codec = { ...latin1, name: 'ascii', read: readAscii };

export const utf16le: Codec = {
  name: 'utf16le',
  read: readUtf16,
  write: writeUtf16,
  byteLength: (text) => text.length * 2,
};

const hex: Codec = {
  name: 'hex',
  read(bytes, start, end) {
    if ((end - start) * 2 > MAX_STRING_LENGTH) throw stringTooLong();
    return Uint8Array.prototype.toHex.call(rangeOf(bytes, start, end));
  },
  write: writeHex,
  byteLength: (text) => text.length >>> 1,
};

function base64Length(text: string): number {
  let digits = text.length;
  if (digits > 0 && text.charCodeAt(digits - 1) === 0x3d) digits--;
  if (digits > 1 && text.charCodeAt(digits - 1) === 0x3d) digits--;
  return (digits * 3) >>> 2;
}

function base64Codec(name: 'base64' | 'base64url'): Codec {
  const options = name === 'base64' ? undefined : { alphabet: name, omitPadding: true };
  return {
    name,
    read(bytes, start, end) {
      if (((end - start) / 3) * 4 > MAX_STRING_LENGTH) throw stringTooLong();
      return Uint8Array.prototype.toBase64.call(rangeOf(bytes, start, end), options);
    },
    write(bytes, text, start, end) {
      if (text.length >= LONG_BASE64 && base64Length(text) <= end - start) {
        try {
          return rangeOf(bytes, start, end).setFromBase64(text, options).written;
        } catch {
          // V8 takes only well-formed text, and Buffer takes any.
        }
      }
      return writeBase64(bytes, text, start, end);
    },
    byteLength: base64Length,
  };
}

export const base64 = base64Codec('base64');
const base64url = base64Codec('base64url');

function codecNamed(name: unknown): Codec | undefined {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return utf8;
    case 'base64':
      return base64;
    case 'hex':
      return hex;
    case 'latin1':
    case 'binary':
      return latin1;
    case 'ascii':
      return ascii;
    case 'base64url':
      return base64url;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return utf16le;
    default:
      return undefined;
  }
}

/** In any letter case. */
export function findCodec(name: unknown): Codec | undefined {
  return codecNamed(name) ?? codecNamed(`${name}`.toLowerCase());
}

/** The usual name of an encoding. None at all means UTF-8. */
export function normalizeEncoding(name: unknown): Encoding | undefined {
  return name === undefined || name === null || name === '' ? 'utf8' : findCodec(name)?.name;
}

function unknownEncoding(name: unknown): CodedError {
  const shown = typeof name === 'object' ? inspect(name) : String(name);
  return codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`);
}

export function codecFor(name: unknown): Codec {
  const codec = name === undefined ? utf8 : findCodec(name);
  if (codec === undefined) throw unknownEncoding(name);
  return codec;
}

export function encode(text: string, codec: Codec): Buffer {
  if (text.length === 0) return new RawBuffer(0);
  // No encoding needs over three bytes a character, so small text is never measured first.
  let size = text.length * 3;
  if (size > 4096 || !reserve(size)) size = codec.byteLength(text);
  if (reserve(size)) return take(codec.write(pool.bytes, text, pool.used, pool.used + size));
  const buffer = allocateAlone(size);
  const written = codec.write(buffer, text, 0, size);
  return written === size ? buffer : new RawBuffer(buffer.fill(0, written).buffer, 0, written);
}
