// The little DER that is read and written outside OpenSSL.
import { Buffer } from '../buffer/buffer.ts';
import { fromBigInt, toBigInt } from './bytes.ts';

export const INTEGER = 0x02;
export const SEQUENCE = 0x30;

/** What follows the tag and the length of the first element. */
export const contentsOf = (der: Uint8Array): Uint8Array =>
  der.subarray(der[1] & 0x80 ? 2 + (der[1] & 0x7f) : 2);

/** For contents below 256 bytes. */
function element(tag: number, ...parts: Uint8Array[]): Buffer {
  const contents = Buffer.concat(parts);
  const length = contents.length < 0x80 ? [contents.length] : [0x81, contents.length];
  return Buffer.concat([Uint8Array.of(tag, ...length), contents]);
}

/** A DSA or ECDSA signature as IEEE P1363 has it: two numbers of `size` bytes each. */
export function toFixedSignature(der: Uint8Array, size: number): Buffer {
  const first = contentsOf(der);
  const second = first.subarray(2 + first[1]);
  const parts = [first, second].map((integer) =>
    toBigInt(contentsOf(integer).subarray(0, integer[1])),
  );
  return Buffer.concat(parts.map((number) => fromBigInt(number, size)));
}

export function fromFixedSignature(signature: Uint8Array, size: number): Buffer | undefined {
  if (signature.length !== 2 * size) return undefined;
  const integers = [signature.subarray(0, size), signature.subarray(size)].map((part) => {
    const digits = fromBigInt(toBigInt(part));
    return element(INTEGER, new Uint8Array(digits[0] >> 7), digits);
  });
  return element(SEQUENCE, ...integers);
}
