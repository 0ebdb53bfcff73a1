// `indexOf`, `lastIndexOf` and `includes`.
import { invalidArgType } from '../errors.ts';
import { isUint8Array } from '../util/types.ts';
import { validateView } from './checks.ts';
import { type Codec, codecFor, encode, findCodec, utf16le } from './codecs.ts';
import { memory } from './native.ts';

const { findByte, findBytes } = memory;

/** Searches tend to repeat, so the last short needle stays encoded. */
const lastNeedle = { text: '', codec: utf16le, bytes: new Uint8Array(0) as Uint8Array };

function encodeNeedle(text: string, codec: Codec): Uint8Array {
  if (text.length > 256) return encode(text, codec);
  if (text !== lastNeedle.text || codec !== lastNeedle.codec) {
    lastNeedle.bytes = encode(text, codec);
    lastNeedle.text = text;
    lastNeedle.codec = codec;
  }
  return lastNeedle.bytes;
}

/** UTF-16 matches only whole code units. */
function findUnits(
  bytes: Uint8Array,
  needle: Uint8Array,
  from: number,
  end: number,
  forward: boolean,
) {
  if (needle.length < 2) return -1;
  const units = needle.subarray(0, needle.length - (needle.length % 2));
  for (let at = from - (from % 2); ; at += forward ? 1 : -1) {
    at = forward
      ? findBytes(bytes, units, at, end, true)
      : findBytes(bytes, units, 0, Math.min(at + units.length, end), false);
    if (at < 0 || at % 2 === 0) return at;
  }
}

export function search(
  bytes: Uint8Array,
  value: unknown,
  byteOffset: unknown,
  limit: unknown,
  encoding: unknown,
  forward: boolean,
): number {
  validateView(bytes, 'buffer');
  const length = bytes.byteLength;
  let end = length;
  if (typeof limit === 'number') end = Math.max(Math.min(Math.trunc(limit) || 0, length), 0);
  else if (limit !== undefined) encoding = limit;
  if (typeof byteOffset === 'string') {
    encoding = byteOffset;
    byteOffset = undefined;
  }
  let from = Math.trunc(+(byteOffset as number));
  if (Number.isNaN(from)) from = forward ? 0 : length;
  else if (from < 0) from += length;
  const beforeStart = from < 0;
  from = beforeStart ? 0 : Math.min(from, length);

  if (typeof value === 'number') {
    if (forward) return findByte(bytes, value & 0xff, from, end, true);
    return beforeStart ? -1 : findByte(bytes, value & 0xff, 0, Math.min(from + 1, end), false);
  }
  let needle: Uint8Array;
  let codec: Codec | undefined;
  if (typeof value === 'string') {
    codec = codecFor(encoding);
    needle = encodeNeedle(value, codec);
  } else if (isUint8Array(value)) {
    codec = encoding === undefined ? undefined : findCodec(encoding);
    needle = value;
  } else {
    throw invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }
  if (needle.length === 0) return Math.min(from, end);
  if (beforeStart && !forward) return -1;
  if (codec === utf16le) return findUnits(bytes, needle, from, end, forward);
  return forward
    ? findBytes(bytes, needle, from, end, true)
    : findBytes(bytes, needle, 0, Math.min(from + needle.length, end), false);
}
