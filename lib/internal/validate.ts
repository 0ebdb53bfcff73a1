// Argument checks that throw Node's errors.
import { invalidArgType, invalidArgValue, outOfRange } from './errors.ts';

export function validateString(value: unknown, name: string): asserts value is string {
  if (typeof value !== 'string') throw invalidArgType(name, 'string', value);
}

/** The system would cut the text short at a null byte, and so act on something else. */
export function refuseNullBytes(value: unknown, name: string): void {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

export function validateBoolean(value: unknown, name: string): asserts value is boolean {
  if (typeof value !== 'boolean') throw invalidArgType(name, 'boolean', value);
}

export function validateFunction(value: unknown, name: string): asserts value is Callback {
  if (typeof value !== 'function') throw invalidArgType(name, 'Function', value);
}

/** An object that is not null, an array or a function. */
export function validateObject(value: unknown, name: string): asserts value is object {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw invalidArgType(name, 'Object', value);
  }
}

export function validateArray(value: unknown, name: string): asserts value is unknown[] {
  if (!Array.isArray(value)) throw invalidArgType(name, 'Array', value);
}

export function validateNumber(
  value: unknown,
  name: string,
  min?: number,
  max?: number,
): asserts value is number {
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if ((min !== undefined && !(value >= min)) || (max !== undefined && !(value <= max))) {
    const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
    throw outOfRange(name, bounds.filter(Boolean).join(' && '), value);
  }
}

export function validateInteger(
  value: unknown,
  name: string,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
}

export function validateInt32(
  value: unknown,
  name: string,
  min = -(2 ** 31),
  max = 2 ** 31 - 1,
): asserts value is number {
  validateInteger(value, name, min, max);
}

export function validateUint32(value: unknown, name: string, min = 0): asserts value is number {
  validateInteger(value, name, min, 2 ** 32 - 1);
}

/** Permission bits, from a number or its octal numeral. */
export function toPermissions(value: unknown, name: string): number {
  if (typeof value === 'string' && !/^[0-7]+$/.test(value)) {
    throw invalidArgValue(name, value, 'must be a 32-bit unsigned integer or an octal string');
  }
  const bits = typeof value === 'string' ? Number.parseInt(value, 8) : value;
  validateUint32(bits, name);
  return bits;
}

export function validateOneOf<T>(
  value: unknown,
  name: string,
  allowed: readonly T[],
): asserts value is T {
  if (allowed.includes(value as T)) return;
  const shown = allowed.map((each) => (typeof each === 'string' ? `'${each}'` : String(each)));
  throw invalidArgValue(name, value, `must be one of: ${shown.join(', ')}`);
}

/** What a built-in needs of an `AbortSignal`, so that a page's or a polyfill's will do. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: 'abort', listener: Callback, options?: object): void;
  removeEventListener(type: 'abort', listener: Callback): void;
}

export function validateAbortSignal(
  value: unknown,
  name: string,
): asserts value is Signal | undefined {
  if (
    value !== undefined &&
    (value === null || typeof value !== 'object' || !('aborted' in value))
  ) {
    throw invalidArgType(name, 'AbortSignal', value);
  }
}
