import { Buffer } from '../buffer/buffer.ts';
import { invalidArgType, invalidArgValue, invalidThis } from '../errors.ts';
import { validateObject, validateOneOf } from '../validate.ts';
import { cryptoKeys, keyObjects } from './brands.ts';
import { BINARY_TYPES, cryptoError, isBinary, toBytes, viewOf } from './bytes.ts';
import { fromJwk, toBase64url } from './jwk.ts';
import { decodeKey, type Encoding, encoderFor } from './key-encoding.ts';
import { digests, type KeyHandle, keys } from './native.ts';

export type KeyType = 'secret' | 'public' | 'private';
type Material = Uint8Array | KeyHandle;

const ANY_KEY = ['string', ...BINARY_TYPES, 'KeyObject', 'CryptoKey'];
const FROM_INSIDE = Symbol();
let materialOf: <T extends Material>(key: KeyObject) => T;

export class KeyObject {
  readonly #type: KeyType;
  readonly #material: Material;

  static {
    materialOf = (key) => key.#material as never;
  }

  constructor(type: KeyType, material: Material, token?: symbol) {
    if (!['secret', 'public', 'private'].includes(type)) throw invalidArgValue('type', type);
    if (token !== FROM_INSIDE) throw invalidArgType('handle', 'object', material);
    this.#type = type;
    this.#material = material;
    keyObjects.add(this);
  }

  static from(key: unknown): KeyObject {
    const inner = cryptoKeys.get(key as object);
    if (!inner) throw invalidArgType('key', 'CryptoKey', key);
    return inner as KeyObject;
  }

  get type(): KeyType {
    if (!keyObjects.has(this)) throw invalidThis('KeyObject');
    return this.#type;
  }

  equals(other: KeyObject): boolean {
    if (!keyObjects.has(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    if (this.#type !== other.#type) return false;
    const same = this.#type === 'secret' ? digests.equalInConstantTime : keys.equal;
    return same(this.#material as never, other.#material as never);
  }

  toCryptoKey(algorithm: unknown, extractable: unknown, usages: unknown): object {
    return load<typeof import('./web/import.ts')>('./web/import.ts').adoptKeyObject(
      this,
      algorithm,
      extractable,
      usages,
    );
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, {
  value: 'KeyObject',
  configurable: true,
});

export class SecretKeyObject extends KeyObject {
  /** `bytes` become its own. */
  constructor(bytes: Uint8Array) {
    super('secret', bytes, FROM_INSIDE);
  }

  get symmetricKeySize(): number {
    return materialOf<Uint8Array>(this).length;
  }

  export(options?: { format?: unknown }) {
    if (options !== undefined) validateObject(options, 'options');
    validateOneOf(options?.format, 'options.format', [undefined, 'buffer', 'jwk']);
    const bytes = materialOf<Uint8Array>(this);
    return options?.format === 'jwk' ? { kty: 'oct', k: toBase64url(bytes) } : Buffer.from(bytes);
  }
}

export const typeOfKey = (key: KeyHandle): string =>
  keys.describe(key)[0].toLowerCase().replace('dhx', 'dh');

// OpenSSL says "SHA2-256" where Node says "sha256".
const digestName = (name: unknown) =>
  `${name}`.toLowerCase().replace('sha2-', 'sha').replace('/', '-');

function detailsOf(key: KeyHandle): Record<string, unknown> {
  const type = typeOfKey(key);
  const modulusLength = keys.describe(key)[1];
  const params = keys.toParams(key, false);
  if (type === 'ec') return { namedCurve: params.group };
  if (type === 'dsa')
    return { modulusLength, divisorLength: (params.q as bigint).toString(2).length };
  if (!type.startsWith('rsa')) return {};
  const {
    e: publicExponent,
    digest = 'sha1',
    'mgf1-digest': mask = 'sha1',
    saltlen: saltLength,
  } = params;
  const limits = {
    hashAlgorithm: digestName(digest),
    mgf1HashAlgorithm: digestName(mask),
    saltLength,
  };
  return { modulusLength, publicExponent, ...(saltLength !== undefined && limits) };
}

export class AsymmetricKeyObject extends KeyObject {
  #keyType: string | undefined;
  #details: Record<string, unknown> | undefined;

  get asymmetricKeyType(): string {
    this.#keyType ??= typeOfKey(materialOf(this));
    return this.#keyType;
  }

  get asymmetricKeyDetails(): Record<string, unknown> {
    this.#details ??= detailsOf(materialOf(this));
    return { ...this.#details };
  }

  export(options: Encoding) {
    validateObject(options, 'options');
    return encoderFor(options, this.asymmetricKeyType, this.type === 'private')(materialOf(this));
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

export const wrapKey = (key: KeyHandle, isPrivate: boolean): AsymmetricKeyObject =>
  isPrivate
    ? new PrivateKeyObject('private', key, FROM_INSIDE)
    : new PublicKeyObject('public', key, FROM_INSIDE);

function asKeyObject(value: unknown): KeyObject | undefined {
  return (keyObjects.has(value as object) ? value : cryptoKeys.get(value as object)) as
    | KeyObject
    | undefined;
}

export function materialFor<T extends Material>(key: KeyObject, ...allowed: KeyType[]): T {
  if (allowed.includes(key.type)) return materialOf(key);
  const problem = `Invalid key object type ${key.type}, expected ${allowed.join(' or ')}.`;
  throw cryptoError('INVALID_KEY_OBJECT_TYPE', problem, TypeError);
}

export function readSecret(key: unknown, encoding?: string, name = 'key'): Uint8Array {
  if (typeof key === 'string') return toBytes(key, name, encoding);
  const object = key instanceof Uint8Array ? undefined : asKeyObject(key);
  return object ? materialFor(object, 'secret') : viewOf(key, name, ANY_KEY);
}

/** A key in any form that the API takes, alone or as the `key` of an object that describes it. */
export function readKey(given: unknown, isPrivate: boolean): KeyHandle {
  const isDescribed =
    typeof given === 'object' && given !== null && !isBinary(given) && !asKeyObject(given);
  const options: Encoding & { key?: unknown } = isDescribed ? given : { key: given };
  const { key, format, encoding } = options;
  const object = asKeyObject(key);
  if (object)
    return isPrivate ? materialFor(object, 'private') : materialFor(object, 'private', 'public');
  if (format === 'jwk') return fromJwk(key, isPrivate);
  const name = isDescribed ? 'key.key' : 'key';
  return decodeKey(
    typeof key === 'string' ? toBytes(key, name, encoding) : viewOf(key, name, ANY_KEY),
    options,
    isPrivate,
  );
}

export const createSecretKey = (key: unknown, encoding?: string) =>
  new SecretKeyObject(new Uint8Array(toBytes(key, 'key', encoding)));
export const createPrivateKey = (key: unknown) => wrapKey(readKey(key, true), true);
export const createPublicKey = (key: unknown) =>
  wrapKey(readKey(key, asKeyObject(key) !== undefined), false);
