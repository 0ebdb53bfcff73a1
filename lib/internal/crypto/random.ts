import { allocateAlone, bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { clock } from '../clock.ts';
import { DOMException } from '../dom-exception.ts';
import { invalidArgType, outOfRange } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { isTypedArray } from '../util/types.ts';
import { validateBoolean, validateFunction, validateNumber, validateObject } from '../validate.ts';
import { viewOf } from './bytes.ts';
import { digests } from './native.ts';
import { inBackground, mapped, work } from './work.ts';

const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;
const MAX_WEB_SIZE = 65_536;

// A call into OpenSSL costs as much as some thousands of bytes, so short requests share one.
const SHORT = 256;
const reserve = new Uint8Array(4096);
let used = reserve.length;

function fill(bytes: Uint8Array, start = 0, size = bytes.length): void {
  if (size > SHORT) {
    digests.fillRandom(bytes.subarray(start, start + size));
    return;
  }
  if (used + size > reserve.length) {
    digests.fillRandom(reserve);
    used = 0;
  }
  for (let index = 0; index < size; index++) {
    bytes[start + index] = reserve[used + index];
    // What is handed out may become a key, and must not linger here.
    reserve[used + index] = 0;
  }
  used += size;
}

function byteCount(value: unknown, name: string, unit: number, max: number): number {
  validateNumber(value, name);
  validateNumber(value * unit, name, 0, Math.min(max, MAX_SIZE));
  return Math.floor(value * unit);
}

export function randomBytes(size: number, callback?: unknown): Buffer | undefined {
  const count = byteCount(size, 'size', 1, MAX_SIZE);
  if (callback !== undefined)
    return void inBackground(mapped(work(digests.randomBytes, count), bufferOver), callback);
  const bytes = allocateAlone(count);
  fill(bytes);
  return bytes;
}

/** `offset` and `size` count elements. */
function rangeIn(target: unknown, offset: unknown, size: unknown) {
  const bytes = viewOf(target, 'buf', ['ArrayBuffer', 'ArrayBufferView']);
  const unit = (target as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const start = byteCount(offset, 'offset', unit, bytes.length);
  const count = size === undefined ? bytes.length - start : byteCount(size, 'size', unit, MAX_SIZE);
  if (start + count > bytes.length)
    throw outOfRange('size + offset', `<= ${bytes.length}`, start + count);
  return { bytes, start, count };
}

export function randomFillSync<T>(target: T, offset: unknown = 0, size?: unknown): T {
  const { bytes, start, count } = rangeIn(target, offset, size);
  fill(bytes, start, count);
  return target;
}

export function randomFill(
  target: unknown,
  offset: unknown,
  size?: unknown,
  callback?: unknown,
): void {
  if (typeof offset === 'function') [offset, size, callback] = [0, undefined, offset];
  else if (typeof size === 'function') [size, callback] = [undefined, size];
  const { bytes, start, count } = rangeIn(target, offset, size);
  const deliver = (random: Uint8Array) => {
    // The target may have shrunk or been detached meanwhile.
    if (bytes.length > start) bytes.set(random.subarray(0, bytes.length - start), start);
    return target;
  };
  inBackground(mapped(work(digests.randomBytes, count), deliver), callback);
}

const drawn = allocateAlone(16);

export function randomInt(min: number, max?: unknown, callback?: unknown): number | undefined {
  const hasMin = max !== undefined && typeof max !== 'function';
  if (!hasMin) [min, max, callback] = [0, min, max];
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (typeof max !== 'number' || !Number.isSafeInteger(max))
    throw invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range > MAX_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${MAX_RANGE}`, range);
  // Draws beyond the last whole multiple of the range would favour the low values.
  const limit = 2 ** 48 - (2 ** 48 % range);
  let draw: number;
  do {
    fill(drawn, 0, 6);
    draw = drawn.readUIntBE(0, 6);
  } while (draw >= limit);
  const value = min + (draw % range);
  return callback === undefined ? value : void nextTick(callback, undefined, value);
}

const DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const high = (index: number) => DIGITS[drawn[index] >> 4];
const low = (index: number) => DIGITS[drawn[index] & 15];

function drawUuid(options: unknown = {}): void {
  validateObject(options, 'options');
  const { disableEntropyCache = false } = options as { disableEntropyCache?: unknown };
  validateBoolean(disableEntropyCache, 'options.disableEntropyCache');
  if (disableEntropyCache) digests.fillRandom(drawn);
  else fill(drawn);
}

/** RFC 9562. One call makes a flat string, where joining the parts would make a tree of them. */
function formatUuid(version: number): string {
  const dash = 0x2d;
  // biome-ignore format: a row for each group.
  return String.fromCharCode(
    high(0), low(0), high(1), low(1), high(2), low(2), high(3), low(3), dash,
    high(4), low(4), high(5), low(5), dash,
    DIGITS[version], low(6), high(7), low(7), dash,
    DIGITS[8 | (drawn[8] >> 6)], low(8), high(9), low(9), dash,
    high(10), low(10), high(11), low(11), high(12), low(12),
    high(13), low(13), high(14), low(14), high(15), low(15),
  );
}

export function randomUUID(options?: unknown): string {
  drawUuid(options);
  return formatUuid(4);
}

export function randomUUIDv7(options?: unknown): string {
  drawUuid(options);
  drawn.writeUIntBE(Math.floor(clock.origin() + clock.now()), 0, 6);
  return formatUuid(7);
}

export function getRandomValues<T>(target: T): T {
  if (!isTypedArray(target) || target[Symbol.toStringTag].startsWith('Float')) {
    throw new DOMException(
      'The data argument must be an integer-type TypedArray',
      'TypeMismatchError',
    );
  }
  if (target.byteLength > MAX_WEB_SIZE) {
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  }
  fill(viewOf(target, 'typedArray'));
  return target;
}
