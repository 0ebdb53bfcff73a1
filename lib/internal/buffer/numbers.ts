// Buffer's methods that read and write numbers. Each fixed size has its own function, so that V8
// can inline it as a few loads or stores.
import { invalidArgType, outOfRange } from '../errors.ts';
import { validateNumber } from '../validate.ts';
import { outOfBounds } from './checks.ts';

function refuseOffset(offset: unknown, last: number, name = 'offset', first = 0): never {
  validateNumber(offset, name);
  if (Math.floor(offset) !== offset) throw outOfRange(name, 'an integer', offset);
  if (last < 0) throw outOfBounds();
  throw outOfRange(name, `>= ${first} and <= ${last}`, offset);
}

function checkRoom(bytes: Uint8Array, offset: number, size: number): void {
  if (
    typeof offset !== 'number' ||
    bytes[offset] === undefined ||
    bytes[offset + size - 1] === undefined
  ) {
    refuseOffset(offset, bytes.length - size);
  }
}

function refuseValue(value: number | bigint, size: number, signed: boolean): never {
  const bits = size * 8 - Number(signed);
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  throw outOfRange('value', range, value);
}

/** Returns `value` as a number, once it is known to fit both its type and the buffer. */
function checkWrite(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  min: number,
  max: number,
): number {
  const number = +value;
  if (size === 1) validateNumber(offset, 'offset');
  if (number < min || number > max) refuseValue(number, size, min < 0);
  checkRoom(bytes, offset, size);
  return number;
}

// In these, `first` is the place of the least significant byte and `step` leads to the next.
const get16 = (bytes: Uint8Array, first: number, step: number) =>
  bytes[first] | (bytes[first + step] << 8);

const get32 = (bytes: Uint8Array, first: number, step: number) =>
  bytes[first] |
  (bytes[first + step] << 8) |
  (bytes[first + 2 * step] << 16) |
  (bytes[first + 3 * step] << 24);

function set32(bytes: Uint8Array, first: number, step: number, value: number): void {
  bytes[first] = value;
  bytes[first + step] = value >>> 8;
  bytes[first + 2 * step] = value >>> 16;
  bytes[first + 3 * step] = value >>> 24;
}

const LE = 1;
const BE = -1;
const firstOf = (offset: number, size: number, step: number) =>
  step === LE ? offset : offset + size - 1;

function read8(bytes: Uint8Array, offset: number): number {
  checkRoom(bytes, offset, 1);
  return bytes[offset];
}

function read16(bytes: Uint8Array, offset: number, step: number): number {
  checkRoom(bytes, offset, 2);
  return get16(bytes, firstOf(offset, 2, step), step);
}

function read32(bytes: Uint8Array, offset: number, step: number): number {
  checkRoom(bytes, offset, 4);
  return get32(bytes, firstOf(offset, 4, step), step);
}

function write8(bytes: Uint8Array, value: number, offset: number, min: number): number {
  bytes[offset] = checkWrite(bytes, value, offset, 1, min, min + 0xff);
  return offset + 1;
}

function write16(bytes: Uint8Array, value: number, offset: number, step: number, min: number) {
  const number = checkWrite(bytes, value, offset, 2, min, min + 0xffff);
  const first = firstOf(offset, 2, step);
  bytes[first] = number;
  bytes[first + step] = number >>> 8;
  return offset + 2;
}

function write32(bytes: Uint8Array, value: number, offset: number, step: number, min: number) {
  const number = checkWrite(bytes, value, offset, 4, min, min + 0xffffffff);
  set32(bytes, firstOf(offset, 4, step), step, number);
  return offset + 4;
}

// Floats and 64-bit integers pass through these views of the same eight little-endian bytes.
const words = new Int32Array(2);
const float = new Float32Array(words.buffer);
const double = new Float64Array(words.buffer);
const signed64 = new BigInt64Array(words.buffer);
const unsigned64 = new BigUint64Array(words.buffer);

function readFloat(bytes: Uint8Array, offset: number, step: number): number {
  words[0] = read32(bytes, offset, step);
  return float[0];
}

function writeFloat(bytes: Uint8Array, value: number, offset: number, step: number): number {
  float[0] = +value;
  checkRoom(bytes, offset, 4);
  set32(bytes, firstOf(offset, 4, step), step, words[0]);
  return offset + 4;
}

function loadWords(bytes: Uint8Array, offset: number, step: number): 0 {
  checkRoom(bytes, offset, 8);
  const first = firstOf(offset, 8, step);
  words[0] = get32(bytes, first, step);
  words[1] = get32(bytes, first + 4 * step, step);
  return 0;
}

function storeWords(bytes: Uint8Array, offset: number, step: number): number {
  checkRoom(bytes, offset, 8);
  const first = firstOf(offset, 8, step);
  set32(bytes, first, step, words[0]);
  set32(bytes, first + 4 * step, step, words[1]);
  return offset + 8;
}

function writeDouble(bytes: Uint8Array, value: number, offset: number, step: number): number {
  double[0] = +value;
  return storeWords(bytes, offset, step);
}

function write64(bytes: Uint8Array, value: bigint, offset: number, step: number, signed: boolean) {
  if (typeof value !== 'bigint') throw invalidArgType('value', 'bigint', value);
  const wrapped = signed ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value);
  if (wrapped !== value) refuseValue(value, 8, signed);
  signed64[0] = value;
  return storeWords(bytes, offset, step);
}

/** The number of values that each size holds. */
const SPANS = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48];

function checkSize(size: number): void {
  if (size !== (size | 0) || size < 1 || size > 6) refuseOffset(size, 6, 'byteLength', 1);
}

function readSized(bytes: Uint8Array, offset: number, size: number, step: number, signed: boolean) {
  if (offset === undefined) throw invalidArgType('offset', 'number', offset);
  checkSize(size);
  checkRoom(bytes, offset, size);
  let at = firstOf(offset, size, -step);
  let value = signed ? (bytes[at] << 24) >> 24 : bytes[at];
  for (let left = size - 1; left > 0; left--) {
    at -= step;
    value = value * 256 + bytes[at];
  }
  return value;
}

function writeSized(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  step: number,
  signed: boolean,
): number {
  checkSize(size);
  const min = signed ? -SPANS[size] / 2 : 0;
  const number = checkWrite(bytes, value, offset, size, min, min + SPANS[size] - 1);
  let bits = number | 0;
  for (let index = 0, at = firstOf(offset, size, step); index < size; index++, at += step) {
    if (index === 4) bits = Math.floor(number / 2 ** 32) | 0;
    bytes[at] = bits;
    bits >>= 8;
  }
  return offset + size;
}

const methods = {
  readUInt8(offset = 0) {
    return read8(this, offset);
  },
  readInt8(offset = 0) {
    return (read8(this, offset) << 24) >> 24;
  },
  writeUInt8(value: number, offset = 0) {
    return write8(this, value, offset, 0);
  },
  writeInt8(value: number, offset = 0) {
    return write8(this, value, offset, -0x80);
  },

  readUInt16LE(offset = 0) {
    return read16(this, offset, LE);
  },
  readInt16LE(offset = 0) {
    return (read16(this, offset, LE) << 16) >> 16;
  },
  readUInt32LE(offset = 0) {
    return read32(this, offset, LE) >>> 0;
  },
  readInt32LE(offset = 0) {
    return read32(this, offset, LE);
  },
  readUIntLE(offset: number, size: number) {
    return readSized(this, offset, size, LE, false);
  },
  readIntLE(offset: number, size: number) {
    return readSized(this, offset, size, LE, true);
  },
  readBigUInt64LE(offset = 0) {
    return unsigned64[loadWords(this, offset, LE)];
  },
  readBigInt64LE(offset = 0) {
    return signed64[loadWords(this, offset, LE)];
  },
  readFloatLE(offset = 0) {
    return readFloat(this, offset, LE);
  },
  readDoubleLE(offset = 0) {
    return double[loadWords(this, offset, LE)];
  },
  writeUInt16LE(value: number, offset = 0) {
    return write16(this, value, offset, LE, 0);
  },
  writeInt16LE(value: number, offset = 0) {
    return write16(this, value, offset, LE, -0x8000);
  },
  writeUInt32LE(value: number, offset = 0) {
    return write32(this, value, offset, LE, 0);
  },
  writeInt32LE(value: number, offset = 0) {
    return write32(this, value, offset, LE, -0x80000000);
  },
  writeUIntLE(value: number, offset: number, size: number) {
    return writeSized(this, value, offset, size, LE, false);
  },
  writeIntLE(value: number, offset: number, size: number) {
    return writeSized(this, value, offset, size, LE, true);
  },
  writeBigUInt64LE(value: bigint, offset = 0) {
    return write64(this, value, offset, LE, false);
  },
  writeBigInt64LE(value: bigint, offset = 0) {
    return write64(this, value, offset, LE, true);
  },
  writeFloatLE(value: number, offset = 0) {
    return writeFloat(this, value, offset, LE);
  },
  writeDoubleLE(value: number, offset = 0) {
    return writeDouble(this, value, offset, LE);
  },

  readUInt16BE(offset = 0) {
    return read16(this, offset, BE);
  },
  readInt16BE(offset = 0) {
    return (read16(this, offset, BE) << 16) >> 16;
  },
  readUInt32BE(offset = 0) {
    return read32(this, offset, BE) >>> 0;
  },
  readInt32BE(offset = 0) {
    return read32(this, offset, BE);
  },
  readUIntBE(offset: number, size: number) {
    return readSized(this, offset, size, BE, false);
  },
  readIntBE(offset: number, size: number) {
    return readSized(this, offset, size, BE, true);
  },
  readBigUInt64BE(offset = 0) {
    return unsigned64[loadWords(this, offset, BE)];
  },
  readBigInt64BE(offset = 0) {
    return signed64[loadWords(this, offset, BE)];
  },
  readFloatBE(offset = 0) {
    return readFloat(this, offset, BE);
  },
  readDoubleBE(offset = 0) {
    return double[loadWords(this, offset, BE)];
  },
  writeUInt16BE(value: number, offset = 0) {
    return write16(this, value, offset, BE, 0);
  },
  writeInt16BE(value: number, offset = 0) {
    return write16(this, value, offset, BE, -0x8000);
  },
  writeUInt32BE(value: number, offset = 0) {
    return write32(this, value, offset, BE, 0);
  },
  writeInt32BE(value: number, offset = 0) {
    return write32(this, value, offset, BE, -0x80000000);
  },
  writeUIntBE(value: number, offset: number, size: number) {
    return writeSized(this, value, offset, size, BE, false);
  },
  writeIntBE(value: number, offset: number, size: number) {
    return writeSized(this, value, offset, size, BE, true);
  },
  writeBigUInt64BE(value: bigint, offset = 0) {
    return write64(this, value, offset, BE, false);
  },
  writeBigInt64BE(value: bigint, offset = 0) {
    return write64(this, value, offset, BE, true);
  },
  writeFloatBE(value: number, offset = 0) {
    return writeFloat(this, value, offset, BE);
  },
  writeDoubleBE(value: number, offset = 0) {
    return writeDouble(this, value, offset, BE);
  },
} satisfies ThisType<Uint8Array> & Record<string, unknown>;

export type NumberMethods = typeof methods;

/** Each `UInt` is also spelled `Uint`. */
export const numberMethods = Object.fromEntries(
  Object.entries(methods).flatMap(([name, method]) => [
    [name, method],
    [name.replace('UInt', 'Uint'), method],
  ]),
);
