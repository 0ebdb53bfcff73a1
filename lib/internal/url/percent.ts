// Percent-decoding that forgives malformed input.
import { Buffer } from '../buffer/buffer.ts';

const ESCAPE_RUNS = /(?:%[\da-f]{2})+/gi;

function decodeRun(run: string): string {
  return Buffer.from(run.replaceAll('%', ''), 'hex').toString();
}

/** A stray `%` stays, and bytes that are not UTF-8 become U+FFFD. */
export function percentDecode(text: string): string {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return text.replace(ESCAPE_RUNS, decodeRun);
  }
}

/** The bytes of `text`, whose own characters are one byte each. */
export function percentDecodeToBytes(text: string): Uint8Array {
  const toByte = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  return Buffer.from(text.replace(/%([\da-f]{2})/gi, toByte), 'latin1');
}

/** For characters below U+0100. */
export const percentEscape = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

export function plusToSpace(text: string): string {
  let spaced = '';
  let start = 0;
  for (let plus = text.indexOf('+'); plus >= 0; plus = text.indexOf('+', start)) {
    spaced += `${text.slice(start, plus)} `;
    start = plus + 1;
  }
  return start === 0 ? text : spaced + text.slice(start);
}
