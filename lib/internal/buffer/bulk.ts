// Copying, filling, comparing and swapping ranges of bytes.
import { codedError, invalidArgValue, outOfRange } from '../errors.ts';
import { validateInteger, validateString } from '../validate.ts';
import { bufferOver, rangeOf } from './allocate.ts';
import { MAX_LENGTH, outOfBounds, validateBytes } from './checks.ts';
import { codecFor, encode } from './codecs.ts';
import { memory } from './native.ts';

const { set, fill: fillWithByte, copyWithin } = Uint8Array.prototype;

/** Up to this size a loop here is quicker than a call into V8 or C++. */
const SHORT = 32;

export function validateOffset(
  value: unknown,
  name: string,
  max = MAX_LENGTH,
): asserts value is number {
  validateInteger(value, name, 0, max);
}

/** A view of any kind as bytes. */
const asBytes = (view: ArrayBufferView) => (view instanceof Uint8Array ? view : bufferOver(view));

function toIndex(value: unknown, fallback: number): number {
  if (value === undefined) return fallback;
  const index = Math.floor(+(value as number));
  return Number.isSafeInteger(index) || Number.isInteger(value) ? index : 0;
}

export function copy(
  sourceView: Uint8Array,
  targetView: Uint8Array,
  targetStart?: number,
  sourceStart?: number,
  sourceEnd?: number,
): number {
  if (!ArrayBuffer.isView(sourceView)) validateBytes(sourceView, 'source');
  if (!ArrayBuffer.isView(targetView)) validateBytes(targetView, 'target');
  const source = asBytes(sourceView);
  const target = asBytes(targetView);
  const to = toIndex(targetStart, 0);
  const from = toIndex(sourceStart, 0);
  const end = toIndex(sourceEnd, source.length);
  if (to < 0) throw outOfRange('targetStart', '>= 0', to);
  if (from < 0 || from > source.length) {
    throw outOfRange('sourceStart', `>= 0 && <= ${source.length}`, from);
  }
  if (end < 0) throw outOfRange('sourceEnd', '>= 0', end);
  const size = Math.min(Math.min(end, source.length) - from, target.length - to);
  if (size <= 0) return 0;
  if (size === source.length) set.call(target, source, to);
  else memory.copy(source, from, target, to, size);
  return size;
}

export function fill(
  bytes: Uint8Array,
  value: unknown,
  offset: unknown,
  limit: unknown,
  encoding: unknown,
): void {
  let pattern = value;
  if (typeof value === 'string') {
    if (offset === undefined || typeof offset === 'string') {
      encoding = offset ?? encoding;
      offset = undefined;
    } else if (typeof limit === 'string') {
      encoding = limit;
      limit = undefined;
    }
    if (encoding !== undefined && encoding !== null) validateString(encoding, 'encoding');
    const codec = codecFor(encoding || undefined);
    pattern = value === '' ? 0 : encode(value, codec);
  }
  const start = offset === undefined ? 0 : offset;
  const end = offset === undefined || limit === undefined ? bytes.length : limit;
  validateOffset(start, 'offset');
  validateOffset(end, 'end', bytes.length);
  if (end > bytes.byteLength) throw outOfBounds();
  if (start >= end) return;
  if (!ArrayBuffer.isView(pattern)) {
    fillWithByte.call(bytes, pattern as number, start, end);
    return;
  }
  const unit = asBytes(pattern);
  if (unit.length === 0) throw invalidArgValue('value', value);
  if (unit.length === 1) {
    fillWithByte.call(bytes, unit[0], start, end);
    return;
  }
  const size = end - start;
  set.call(bytes, rangeOf(unit, 0, Math.min(unit.length, size)), start);
  for (let done = unit.length; done < size; done *= 2) {
    copyWithin.call(bytes, start + done, start, start + Math.min(done, size - done));
  }
}

export function compare(left: Uint8Array, right: Uint8Array): number {
  const shared = Math.min(left.length, right.length);
  // Unequal bytes usually differ early.
  const looped = shared <= SHORT ? shared : 4;
  for (let at = 0; at < looped; at++) {
    if (left[at] !== right[at]) return left[at] < right[at] ? -1 : 1;
  }
  return looped < shared ? memory.compare(left, right) : Math.sign(left.length - right.length);
}

export function compareRanges(
  source: Uint8Array,
  target: Uint8Array,
  targetStart: unknown = 0,
  targetEnd: unknown = target.length,
  sourceStart: unknown = 0,
  sourceEnd: unknown = source.length,
): number {
  validateOffset(targetStart, 'targetStart');
  validateOffset(targetEnd, 'targetEnd', target.length);
  validateOffset(sourceStart, 'sourceStart');
  validateOffset(sourceEnd, 'sourceEnd', source.length);
  return compare(
    rangeOf(source, Math.min(sourceStart, sourceEnd), sourceEnd),
    rangeOf(target, Math.min(targetStart, targetEnd), targetEnd),
  );
}

export function swap(bytes: Uint8Array, size: number, swapAll: (view: Uint8Array) => void): void {
  if (bytes.length % size !== 0) {
    const message = `Buffer size must be a multiple of ${size * 8}-bits`;
    throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', message);
  }
  if (bytes.length > SHORT * 2) {
    swapAll(bytes);
    return;
  }
  for (let word = 0; word < bytes.length; word += size) {
    for (let low = word, high = word + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}
