// What turns bytes into text behind a TextDecoder.
import { rangeOf } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { utf8 } from '../buffer/codecs.ts';
import { encodings } from '../buffer/native.ts';
import { unfinishedUtf8 } from './utf8-tail.ts';

/** Keeps an unfinished character unless `isLast`. Returns nothing for bytes that it refuses. */
export type Decoder = (bytes: Uint8Array, isLast: boolean) => string | undefined;

/** The last bytes, if more bytes could make a valid character of them. */
function promisingTail(bytes: Uint8Array): number {
  const count = unfinishedUtf8(bytes);
  if (count === 0) return 0;
  const lead = bytes[bytes.length - count];
  if (lead < 0xc2 || lead > 0xf4) return 0;
  if (count === 1) return 1;
  const second = bytes[bytes.length - count + 1];
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  return second >= lowest && second <= highest ? count : 0;
}

export function utf8Decoder(fatal: boolean): Decoder {
  let held: Uint8Array | undefined;
  return (chunk, isLast) => {
    const bytes = held ? Buffer.concat([held, chunk]) : chunk;
    const end = bytes.length - (isLast ? 0 : promisingTail(bytes));
    held = undefined;
    if (fatal && !encodings.isUtf8(rangeOf(bytes, 0, end))) return undefined;
    if (end < bytes.length) held = new Uint8Array(rangeOf(bytes, end, bytes.length));
    return utf8.read(bytes, 0, end);
  };
}

/** A single-byte encoding whose lower half is ASCII. */
function tableDecoder(upperHalf: (byte: number) => number): Decoder {
  return (bytes) => {
    const units = Uint16Array.from(bytes, (byte) => (byte < 0x80 ? byte : upperHalf(byte)));
    return encodings.readUtf16(units, 0, units.byteLength);
  };
}

/** From 0xA0. */
const LATIN_10 =
  '\xa0ĄąŁ€„Š§š©Ș«Ź\xadźŻ°±ČłŽ”¶·žčș»ŒœŸż' +
  'ÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚß' +
  'àáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ';

const icu = binding<{
  open(name: string, fatal: boolean): Handle<'Converter'> | undefined;
  convert(converter: Handle<'Converter'>, bytes: Uint8Array, isLast: boolean): string | undefined;
}>('converter');

/** Every encoding but UTF-8. ICU lacks the first two. */
export function legacyDecoder(name: string, fatal: boolean): Decoder | undefined {
  if (name === 'x-user-defined') return tableDecoder((byte) => 0xf700 + byte);
  if (name === 'iso-8859-16') {
    return tableDecoder((byte) => (byte < 0xa0 ? byte : LATIN_10.charCodeAt(byte - 0xa0)));
  }
  const converter = icu.open(name, fatal);
  return converter && ((bytes, isLast) => icu.convert(converter, bytes, isLast));
}
