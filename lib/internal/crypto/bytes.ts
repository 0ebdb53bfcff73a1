// Arguments as bytes, bytes as results, and the errors that several parts raise.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { isAnyArrayBuffer } from '../util/types.ts';

export const BINARY_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

export const isBinary = (value: unknown): value is ArrayBufferView | ArrayBufferLike =>
  ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

/** A detached buffer is empty. */
export function viewOf(value: unknown, name: string, expected = BINARY_TYPES): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (!isBinary(value)) throw invalidArgType(name, expected, value);
  return value.byteLength === 0 ? new Uint8Array() : bufferOver(value);
}

export function toBytes(value: unknown, name: string, encoding?: string): Uint8Array {
  if (typeof value !== 'string') return viewOf(value, name, ['string', ...BINARY_TYPES]);
  return Buffer.from(value, encoding === 'buffer' ? undefined : encoding);
}

/** What `update` methods take. An unknown encoding means UTF-8. */
export function readData(data: unknown, encoding: unknown): Uint8Array {
  if (typeof data !== 'string') {
    return viewOf(ArrayBuffer.isView(data) ? data : refuseData(data), 'data');
  }
  if (data.length % 2 !== 0 && typeof encoding === 'string' && encoding.toLowerCase() === 'hex') {
    throw invalidArgValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  }
  return Buffer.from(data, Buffer.isEncoding(encoding) ? (encoding as string) : undefined);
}

function refuseData(data: unknown): never {
  throw invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

export function encodeResult(bytes: Uint8Array, encoding?: string): Buffer | string {
  return encoding && encoding !== 'buffer'
    ? bufferOver(bytes).toString(encoding)
    : bufferOver(bytes);
}

export const toArrayBuffer = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

export const toBigInt = (bytes: Uint8Array): bigint => BigInt(`0x0${bytes.toHex()}`);

/** Big-endian, with zeros in front if `size` needs them. */
export function fromBigInt(number: bigint, size = 0): Uint8Array {
  const digits = number.toString(16);
  return Uint8Array.fromHex(
    digits.padStart(Math.max(size * 2, digits.length + (digits.length % 2)), '0'),
  );
}

export const cryptoError = (
  code: string,
  message: string,
  Base: ErrorConstructor | RangeErrorConstructor = Error,
) => Object.assign(new Base(message), { code: `ERR_CRYPTO_${code}` });
