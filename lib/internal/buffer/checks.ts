// Limits, type checks that work across contexts, and the errors that Buffer's parts share.
import { type CodedError, codedError, invalidArgType } from '../errors.ts';
import { isAnyArrayBuffer, isUint8Array } from '../util/types.ts';

export { isAnyArrayBuffer, isUint8Array };

export const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
export const MAX_STRING_LENGTH = 2 ** 29 - 24;

export function validateBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!isUint8Array(value)) throw invalidArgType(name, ['Buffer', 'Uint8Array'], value);
}

export function validateView(value: unknown, name: string): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) {
    throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
  }
}

export function outOfBounds(name?: string): CodedError {
  const message = name
    ? `"${name}" is outside of buffer bounds`
    : 'Attempt to access memory outside buffer bounds';
  return codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

export function stringTooLong(): CodedError {
  const message = `Cannot create a string longer than 0x${MAX_STRING_LENGTH.toString(16)} characters`;
  return codedError(Error, 'ERR_STRING_TOO_LONG', message);
}
