// New keys and primes.
import { codedError, incompatibleOptions, invalidArgValue, outOfRange } from '../errors.ts';
import { promisifyArgs } from '../util/promisify.ts';
import {
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../validate.ts';
import { BINARY_TYPES, cryptoError, fromBigInt, toArrayBuffer, toBigInt, viewOf } from './bytes.ts';
import { type Encoding, encoderFor } from './key-encoding.ts';
import { SecretKeyObject, wrapKey } from './key-object.ts';
import { digests, type KeyHandle, keys, numbers, type Params } from './native.ts';
import { requireDigest } from './sum.ts';
import { inBackground, mapped, type Work, work } from './work.ts';

type Options = Record<string, unknown>;

const NEEDS_NO_OPTIONS =
  /^((ed|x)(25519|448)|ml-dsa-(44|65|87)|ml-kem-(512|768|1024)|slh-dsa-(sha2|shake)-(128|192|256)[fs])$/;
const unsupportedType = (type: string) =>
  invalidArgValue('type', type, 'must be a supported key type');

function optionalCount(options: Options, name: string): number | undefined {
  const value = options[name] ?? undefined;
  if (value !== undefined) validateInt32(value, `options.${name}`, 0);
  return value;
}

function pssLimits(options: Options): Params {
  const saltlen = optionalCount(options, 'saltLength');
  const [digest, mask] = [
    ['hashAlgorithm', 'digest'],
    ['mgf1HashAlgorithm', 'MGF1 digest'],
  ].map(([option, role]) => {
    const name = options[option];
    if (name === undefined) return undefined;
    validateString(name, `options.${option}`);
    return requireDigest(name, false, role);
  });
  return {
    digest: digest?.name,
    'mgf1-digest': (mask ?? digest)?.name,
    saltlen: saltlen ?? digest?.size,
  };
}

export function groupPrime(name: string): Uint8Array {
  const prime = numbers.groupPrime(name.toLowerCase());
  if (!prime) throw cryptoError('UNKNOWN_DH_GROUP', 'Unknown DH group');
  return prime;
}

function diffieHellmanWork(options: Options): Work<KeyHandle> {
  const given = ['group', 'prime', 'primeLength', 'generator'].filter(
    (name) => options[name] != null,
  );
  if (given.length > 1 && (given[0] === 'group' || given[1] !== 'generator'))
    throw incompatibleOptions(given[0], given[1]);
  const pbits = optionalCount(options, 'primeLength');
  const generator = optionalCount(options, 'generator') ?? 2;
  if (pbits !== undefined)
    return work(
      keys.generateKeyPair,
      'DH',
      {},
      { pbits, type: 'generator', 'safeprime-generator': generator },
    );
  const { group, prime } = options;
  if (group != null) validateString(group, 'options.group');
  else if (prime == null) {
    throw codedError(
      TypeError,
      'ERR_MISSING_OPTION',
      'At least one of the group, prime, or primeLength options is required',
    );
  }
  const p = toBigInt(group == null ? viewOf(prime, 'options.prime') : groupPrime(group));
  return work(keys.generateLike, keys.fromParams('DH', { p, g: BigInt(generator) }, false));
}

export function keyWork(type: string, given: unknown): Work<KeyHandle> {
  if (NEEDS_NO_OPTIONS.test(type)) return work(keys.generateKeyPair, type, {});
  if (!['rsa', 'rsa-pss', 'dsa', 'ec', 'dh'].includes(type)) throw unsupportedType(type);
  validateObject(given, 'options');
  const options = given as Options;
  if (type === 'dh') return diffieHellmanWork(options);
  if (type === 'ec') {
    const { namedCurve, paramEncoding } = options;
    validateString(namedCurve, 'options.namedCurve');
    const isExplicit = paramEncoding === 'explicit';
    if (!isExplicit && (paramEncoding ?? 'named') !== 'named')
      throw invalidArgValue('options.paramEncoding', paramEncoding);
    const group = numbers.findCurve(namedCurve);
    if (!group) throw cryptoError('INVALID_CURVE', 'Invalid EC curve name', TypeError);
    return work(keys.generateKeyPair, 'EC', {
      group,
      encoding: isExplicit ? 'explicit' : 'named_curve',
    });
  }
  const bits = options.modulusLength;
  validateUint32(bits, 'options.modulusLength');
  if (type === 'dsa')
    return work(
      keys.generateKeyPair,
      type,
      {},
      { pbits: bits, qbits: optionalCount(options, 'divisorLength') },
    );
  const exponent = options.publicExponent ?? 0x10001;
  validateUint32(exponent, 'options.publicExponent');
  return work(keys.generateKeyPair, type, {
    bits,
    e: BigInt(exponent),
    ...(type === 'rsa-pss' && pssLimits(options)),
  });
}

function keyPairWork(type: unknown, options: unknown) {
  validateString(type, 'type');
  if (options !== undefined) validateObject(options, 'options');
  const [toPublic, toPrivate] = ['publicKeyEncoding', 'privateKeyEncoding'].map((name, index) => {
    const encoding = (options as Options | undefined)?.[name];
    const isPrivate = index === 1;
    if (encoding == null) return (key: KeyHandle) => wrapKey(key, isPrivate);
    if (typeof encoding !== 'object') throw invalidArgValue(`options.${name}`, encoding);
    return encoderFor(encoding as Encoding, type, isPrivate, `options.${name}`);
  });
  return mapped(keyWork(type, options), (key) => ({
    publicKey: toPublic(key),
    privateKey: toPrivate(key),
  }));
}

function secretWork(type: unknown, options: unknown): Work<SecretKeyObject> {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options as { length: number };
  if (type === 'hmac') validateInteger(length, 'options.length', 8, 2 ** 31 - 1);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw unsupportedType(type);
  return mapped(work(digests.randomBytes, length >> 3), (bytes) => new SecretKeyObject(bytes));
}

function readNumber(value: unknown, name: string): Uint8Array {
  if (typeof value !== 'bigint') return viewOf(value, name, [...BINARY_TYPES, 'bigint']);
  if (value < 0) throw outOfRange(name, '>= 0', value);
  return fromBigInt(value);
}

function primeWork(bits: unknown, options: unknown = {}): Work<ArrayBuffer | bigint> {
  validateInt32(bits, 'size', 1);
  validateObject(options, 'options');
  const { safe = false, bigint = false, add, rem } = options as Options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const modulus = add === undefined ? undefined : readNumber(add, 'options.add');
  const remainder = rem === undefined ? undefined : readNumber(rem, 'options.rem');
  // With these the search would never end.
  if (modulus && toBigInt(modulus).toString(2).length > bits)
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.add');
  if (modulus && remainder && toBigInt(remainder) >= toBigInt(modulus))
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.rem');
  return mapped(work(numbers.generatePrime, bits, safe, modulus, remainder), (prime) =>
    bigint ? toBigInt(prime) : toArrayBuffer(prime),
  );
}

function primalityWork(candidate: unknown, options: unknown = {}): Work<boolean> {
  const bytes = readNumber(candidate, 'candidate');
  validateObject(options, 'options');
  // OpenSSL picks the number of rounds itself.
  validateInt32(
    (options as Options).checks === undefined ? 0 : (options as Options).checks,
    'options.checks',
    0,
  );
  return work(numbers.checkPrime, bytes);
}

type Prepare<T> = (subject: unknown, options?: unknown) => Work<T>;

const blocking =
  <T>(prepare: Prepare<T>) =>
  (subject: unknown, options?: unknown) =>
    prepare(subject, options)();

const withCallback =
  <T>(prepare: Prepare<T>) =>
  (subject: unknown, options: unknown, callback?: unknown) => {
    if (typeof options === 'function') inBackground(prepare(subject), options);
    else inBackground(prepare(subject, options), callback);
  };

export function generateKeyPair(type: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  keyPairWork(
    type,
    options,
  )((error, pair) => (error ? callback(error) : callback(null, pair.publicKey, pair.privateKey)));
}
Object.defineProperty(generateKeyPair, promisifyArgs, { value: ['publicKey', 'privateKey'] });

export const generateKeyPairSync = blocking(keyPairWork);
export const generateKey = withCallback(secretWork);
export const generateKeySync = blocking(secretWork);
export const generatePrime = withCallback(primeWork);
export const generatePrimeSync = blocking(primeWork);
export const checkPrime = withCallback(primalityWork);
export const checkPrimeSync = blocking(primalityWork);
