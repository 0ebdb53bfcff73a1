// Deep equality.
import { isLoaded } from '../../boot.ts';
import { cryptoKeys, isKeyObject } from '../crypto/brands.ts';
import { introspection } from '../util/introspection.ts';
import * as types from '../util/types.ts';

/**
 * `structural` is `strict` without regard to prototypes. `partial` is `structural`, and lets the
 * actual value hold more than the expected one.
 */
export type Mode = 'loose' | 'strict' | 'structural' | 'partial';
type Keyed = Record<string | symbol, unknown>;
type Entry = [key: unknown, value: unknown];

const { hasOwn, getPrototypeOf } = Object;
const { propertyIsEnumerable, toString } = Object.prototype;
export const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;
export const isError = (value: unknown): value is Error =>
  types.isNativeError(value) || value instanceof Error;
const isUrl = (value: object): value is { href: string } =>
  isLoaded('internal/url/url') &&
  value instanceof load<typeof import('../url/url.ts')>('../url/url.ts').URL;

const BOXES = [
  [types.isNumberObject, Number.prototype.valueOf],
  [types.isStringObject, String.prototype.valueOf],
  [types.isBooleanObject, Boolean.prototype.valueOf],
  [types.isBigIntObject, BigInt.prototype.valueOf],
  [types.isSymbolObject, Symbol.prototype.valueOf],
] as [(value: unknown) => boolean, () => unknown][];
const unbox = (box: object) => BOXES.find(([holds]) => holds(box))![1].call(box);

// Each kind of object that has state beyond its properties.
const KINDS = Object.entries({
  view: types.isArrayBufferView,
  date: types.isDate,
  regexp: types.isRegExp,
  set: types.isSet,
  map: types.isMap,
  buffer: types.isAnyArrayBuffer,
  error: isError,
  box: types.isBoxedPrimitive,
  url: isUrl,
  key: isKeyObject,
  cryptoKey: (value: object) => cryptoKeys.has(value),
  opaque: (value: object) =>
    types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value),
});

function kindOf(value: object): string | undefined {
  if (Array.isArray(value)) return 'array';
  for (const kind of KINDS) if (kind[1](value)) return kind[0];
  return undefined;
}

const elementTypeOf = (view: object) => Reflect.get(Uint8Array.prototype, Symbol.toStringTag, view);

const bytesOf = (data: ArrayBufferView | ArrayBufferLike) =>
  types.isArrayBufferView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);

const SHALLOW = 16;

/** A stack of objects. Most are short, and quicker to search than to hash. */
class Path {
  readonly #shallow: object[] = [];
  #deep: Set<object> | undefined;

  has(value: object): boolean {
    return this.#shallow.includes(value) || this.#deep?.has(value) === true;
  }
  push(value: object): void {
    if (this.#shallow.length < SHALLOW) this.#shallow.push(value);
    else this.#deep = (this.#deep ?? new Set<object>()).add(value);
  }
  pop(value: object): void {
    if (!this.#deep?.delete(value)) this.#shallow.pop();
  }
}

class Comparison {
  readonly #mode: Mode;
  readonly #partial: boolean;
  // The objects on the way down each side, to notice cycles.
  readonly #actualPath = new Path();
  readonly #expectedPath = new Path();

  constructor(mode: Mode) {
    this.#mode = mode;
    this.#partial = mode === 'partial';
  }

  equal(actual: unknown, expected: unknown): boolean {
    if (Object.is(actual, expected)) return true;
    if (!isObject(actual) || !isObject(expected)) {
      if (this.#mode !== 'loose' || isObject(actual) || isObject(expected)) return false;
      // biome-ignore lint/suspicious/noDoubleEquals: this is what loose means.
      return actual == expected;
    }
    const prototype = getPrototypeOf(actual);
    const areAlike = prototype === getPrototypeOf(expected);
    if (!areAlike && this.#mode === 'strict' && !haveSameConstructor(actual, expected))
      return false;
    const tag = toString.call(actual);
    if (tag !== toString.call(expected)) return false;
    const arePlain = areAlike && prototype === Object.prototype && tag === '[object Object]';
    const kind = arePlain ? undefined : kindOf(actual);
    if (!arePlain && kind !== kindOf(expected)) return false;

    const actualRepeats = this.#actualPath.has(actual);
    const expectedRepeats = this.#expectedPath.has(expected);
    if (actualRepeats || expectedRepeats) return actualRepeats && expectedRepeats;
    this.#actualPath.push(actual);
    this.#expectedPath.push(expected);
    const equal =
      (arePlain || this.#equalState(kind, actual as never, expected as never)) &&
      this.#equalProperties(kind, actual as Keyed, expected as Keyed);
    this.#actualPath.pop(actual);
    this.#expectedPath.pop(expected);
    return equal;
  }

  #equalState(kind: string | undefined, actual: never, expected: never): boolean {
    const agree = (read: (value: never) => unknown) => Object.is(read(actual), read(expected));
    switch (kind) {
      case 'array':
        return this.#equalItems(actual, expected);
      case 'view':
        if (!agree(elementTypeOf)) return false;
        if (this.#mode === 'loose' && /Float/.test(toString.call(actual)))
          return this.#equalItems(actual, expected);
        return this.#equalNumbers(bytesOf(actual), bytesOf(expected));
      case 'buffer':
        return this.#equalNumbers(bytesOf(actual), bytesOf(expected));
      case 'date':
        return agree((date) => Date.prototype.getTime.call(date));
      case 'regexp':
        return agree(({ source, flags, lastIndex }: RegExp) => `${lastIndex}/${source}/${flags}`);
      case 'set':
      case 'map':
        return this.#equalEntries(actual, expected, kind === 'map');
      case 'error':
        return this.#equalErrors(actual, expected);
      case 'box':
        return agree(unbox);
      case 'url':
        return agree(({ href }: { href: string }) => href);
      case 'key':
        return (actual as { equals(other: object): boolean }).equals(expected);
      case 'cryptoKey':
        return this.equal(describeCryptoKey(actual), describeCryptoKey(expected));
      default:
        return kind !== 'opaque';
    }
  }

  #fits(actualSize: number, expectedSize: number): boolean {
    return this.#partial ? actualSize >= expectedSize : actualSize === expectedSize;
  }

  #equalNumbers(actual: Uint8Array, expected: Uint8Array): boolean {
    if (!this.#fits(actual.length, expected.length)) return false;
    let matched = 0;
    for (let index = 0; index < actual.length; index++) {
      if (actual[index] === expected[matched]) matched++;
    }
    return matched === expected.length;
  }

  #equalItems(actual: unknown[], expected: unknown[]): boolean {
    if (!this.#fits(actual.length, expected.length)) return false;
    if (this.#partial) {
      const wanted = itemsOf(expected);
      let matched = 0;
      for (const item of itemsOf(actual)) {
        if (matched < wanted.length && this.equal(item, wanted[matched])) matched++;
      }
      return matched === wanted.length;
    }
    for (let index = 0; index < actual.length; index++) {
      const item = actual[index];
      if (
        (item === undefined || expected[index] === undefined) &&
        !(hasOwn(actual, index) && hasOwn(expected, index))
      ) {
        // A sparse array may be far longer than what it holds.
        const [indices, others] = [actual, expected].map(indicesOf);
        return (
          indices.length === others.length &&
          indices.every(
            (at, place) =>
              at === others[place] && (at < index || this.equal(actual[at], expected[at])),
          )
        );
      }
      if (!this.equal(item, expected[index])) return false;
    }
    return true;
  }

  #equalEntries(
    actual: Map<unknown, unknown>,
    expected: Map<unknown, unknown>,
    isMap: boolean,
  ): boolean {
    if (!this.#fits(actual.size, expected.size)) return false;
    const { entries } = (isMap ? Map : Set).prototype as Map<unknown, unknown>;
    const paired = new Set<unknown>();
    const unpaired: Entry[] = [];
    for (const [key, value] of entries.call(expected)) {
      if (actual.has(key) && (!isMap || this.equal(actual.get(key), value))) paired.add(key);
      else if (isObject(key) || this.#mode === 'loose') unpaired.push([key, value]);
      else return false;
    }
    if (unpaired.length === 0) return true;
    const candidates = new Set(entries.call(actual).filter(([key]) => !paired.has(key)));
    return unpaired.every(([key, value]) => {
      const match = candidates
        .values()
        .find((entry) => this.equal(entry[0], key) && (!isMap || this.equal(entry[1], value)));
      return match !== undefined && candidates.delete(match);
    });
  }

  #equalErrors(actual: Keyed, expected: Keyed): boolean {
    const causes = this.#fits(Number(hasOwn(actual, 'cause')), Number(hasOwn(expected, 'cause')));
    return (
      causes &&
      ['message', 'name', 'cause', 'errors'].every((key) => {
        const wanted = expected[key];
        if (propertyIsEnumerable.call(expected, key)) return true;
        if (this.#partial && (wanted === undefined || (key === 'message' && wanted === '')))
          return true;
        return this.equal(actual[key], wanted);
      })
    );
  }

  #keysOf(kind: string | undefined, value: object): (string | symbol)[] {
    const withSymbols = this.#mode !== 'loose';
    if (kind === 'array' || kind === 'view') {
      const keys = introspection.getOwnNonIndexProperties(value, true);
      return withSymbols ? keys : keys.filter((key) => typeof key === 'string');
    }
    const keys: (string | symbol)[] = Object.keys(value);
    for (const symbol of withSymbols ? Object.getOwnPropertySymbols(value) : []) {
      if (propertyIsEnumerable.call(value, symbol)) keys.push(symbol);
    }
    return keys;
  }

  #equalProperties(kind: string | undefined, actual: Keyed, expected: Keyed): boolean {
    const keys = this.#keysOf(kind, expected);
    const actualKeys = this.#keysOf(kind, actual);
    if (!this.#fits(actualKeys.length, keys.length)) return false;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      const isShared = key === actualKeys[index] || propertyIsEnumerable.call(actual, key);
      if (!isShared || !this.equal(actual[key], expected[key])) return false;
    }
    return true;
  }
}

const indicesOf = (array: unknown[]) =>
  Object.keys(array)
    .filter((key) => String(Number(key) >>> 0) === key)
    .map(Number);
const itemsOf = (array: unknown[]) => indicesOf(array).map((index) => array[index]);

function describeCryptoKey(key: Keyed): unknown[] {
  return [key.extractable, key.algorithm, key.usages, cryptoKeys.get(key)];
}

function haveSameConstructor(actual: object, expected: object): boolean {
  const maker = actual.constructor;
  return maker !== undefined && maker === expected.constructor && !hasOwn(actual, 'constructor');
}

export function isDeepEqual(actual: unknown, expected: unknown, mode: Mode): boolean {
  return Object.is(actual, expected) || new Comparison(mode).equal(actual, expected);
}
