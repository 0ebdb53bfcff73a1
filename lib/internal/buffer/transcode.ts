import { codedError } from '../errors.ts';
import type { Buffer } from './buffer.ts';
import { validateBytes } from './checks.ts';
import { type Codec, codecFor, encode, normalizeEncoding } from './codecs.ts';

/** What each encoding cannot hold. Those that are missing here are not character sets. */
const UNMAPPED: Record<string, RegExp | null> = {
  ascii: /[^\0-\x7f]/gu,
  latin1: /[^\0-\xff]/gu,
  utf8: null,
  utf16le: null,
};

function characterSet(encoding: unknown): Codec {
  const name = normalizeEncoding(encoding);
  if (name !== undefined && name in UNMAPPED) return codecFor(name);
  const code = 'U_ILLEGAL_ARGUMENT_ERROR';
  throw Object.assign(codedError(Error, code, `Unable to transcode Buffer [${code}]`), {
    errno: 1,
  });
}

export function transcode(source: Uint8Array, fromEnc: unknown, toEnc: unknown): Buffer {
  validateBytes(source, 'source');
  const target = characterSet(toEnc);
  const text = characterSet(fromEnc).read(source, 0, source.length);
  const unmapped = UNMAPPED[target.name];
  return encode(unmapped ? text.replace(unmapped, '?') : text, target);
}
