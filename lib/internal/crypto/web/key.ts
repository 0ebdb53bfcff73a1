import { codedError, illegalConstructor, invalidArgType, invalidThis } from '../../errors.ts';
import { defineInterface } from '../../web-interface.ts';
import { cryptoKeys } from '../brands.ts';
import type { KeyObject } from '../key-object.ts';
import { type Algorithm, type Usage, webError } from './algorithms.ts';

export interface KeyAlgorithm {
  name: string;
  hash?: { name: string };
  length?: number;
  namedCurve?: string;
  modulusLength?: number;
  publicExponent?: Uint8Array;
}

/** What decisions rest on. A program sees only copies, which it is free to change. */
export interface KeyFacts {
  object: KeyObject;
  algorithm: KeyAlgorithm;
  extractable: boolean;
  usages: Usage[];
}

const USAGES: Usage[] = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'deriveKey',
  'deriveBits',
  'wrapKey',
  'unwrapKey',
];
const facts = new WeakMap<object, KeyFacts & { shown: Pick<KeyFacts, 'algorithm' | 'usages'> }>();

function own(key: object) {
  if (!facts.has(key)) throw invalidThis('CryptoKey');
  return facts.get(key)!;
}

export class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }
  get type(): string {
    return own(this).object.type;
  }
  get extractable(): boolean {
    return own(this).extractable;
  }
  get algorithm(): KeyAlgorithm {
    return own(this).shown.algorithm;
  }
  get usages(): Usage[] {
    return own(this).shown.usages;
  }
}
defineInterface(CryptoKey, ['type', 'extractable', 'algorithm', 'usages']);

export function createCryptoKey(given: KeyFacts): CryptoKey {
  const { object, algorithm, usages } = given;
  if (usages.length === 0 && object.type !== 'public') {
    throw webError('Syntax', `Usages cannot be empty for a ${object.type} key`);
  }
  const { hash, publicExponent } = algorithm;
  const copy = {
    ...algorithm,
    ...(hash && { hash: { ...hash } }),
    ...(publicExponent && { publicExponent: publicExponent.slice() }),
  };
  const key = Object.create(CryptoKey.prototype);
  facts.set(key, { ...given, shown: { algorithm: copy, usages: [...usages] } });
  cryptoKeys.set(key, object);
  return key;
}

export function factsOf(key: unknown): KeyFacts {
  if (!facts.has(key as object)) throw invalidArgType('key', 'CryptoKey', key);
  return facts.get(key as object)!;
}

/** The key, if it was made for this algorithm and this use. */
export function keyFor(algorithm: Algorithm, key: unknown, usage: Usage): KeyFacts {
  const found = factsOf(key);
  if (found.algorithm.name !== algorithm.name)
    throw webError('InvalidAccess', 'Key algorithm mismatch');
  if (!found.usages.includes(usage))
    throw webError('InvalidAccess', `Unable to use this key to ${usage}`);
  return found;
}

export function readUsages(given: unknown, allowed: Usage[], name: string): Usage[] {
  if (typeof given !== 'object' || !(Symbol.iterator in Object(given)))
    throw invalidArgType('keyUsages', 'Array', given);
  const usages = Array.from(given as Iterable<unknown>, String) as Usage[];
  for (const usage of usages) {
    if (!USAGES.includes(usage))
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `'${usage}' is not a key usage`);
    if (!allowed.includes(usage))
      throw webError('Syntax', `Unsupported key usage for a ${name} key`);
  }
  return USAGES.filter((usage) => usages.includes(usage));
}
