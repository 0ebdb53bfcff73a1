// `atob` and `btoa`, whose binary strings hold one byte in each character.
import { base64, encode, latin1 } from '../buffer/codecs.ts';
import { missingArgs } from '../errors.ts';

function invalidCharacter(message = 'Invalid character'): Error {
  const { DOMException } = load<typeof import('../dom-exception.ts')>('../dom-exception.ts');
  return new DOMException(message, 'InvalidCharacterError');
}

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalidCharacter();
  return base64.read(encode(text, latin1), 0, text.length);
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  const digits = () => text.replace(/[\t\n\f\r ]/g, '');
  let bytes: Uint8Array;
  try {
    bytes = Uint8Array.fromBase64(text);
  } catch {
    if (/[^a-z\d+/]/i.test(digits())) throw invalidCharacter();
    throw invalidCharacter('The string to be decoded is not correctly encoded.');
  }
  return latin1.read(bytes, 0, bytes.length);
}
