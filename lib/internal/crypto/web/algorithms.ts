// https://w3c.github.io/webcrypto/#algorithm-concepts
import { DOMException } from '../../dom-exception.ts';
import { codedError } from '../../errors.ts';
import { viewOf } from '../bytes.ts';
import { CURVES } from '../jwk.ts';

export type Usage =
  'encrypt' | 'decrypt' | 'sign' | 'verify' | 'deriveKey' | 'deriveBits' | 'wrapKey' | 'unwrapKey';

interface Family {
  /** Node's name for the type of key. */
  keyType: string;
  /** Of a secret or a private key. */
  usages: Usage[];
  publicUsages?: Usage[];
}

const signing = (keyType: string): Family => ({
  keyType,
  usages: ['sign'],
  publicUsages: ['verify'],
});
const DERIVING: Usage[] = ['deriveKey', 'deriveBits'];
const agreeing = (keyType: string): Family => ({ keyType, usages: DERIVING, publicUsages: [] });
const AES: Family = { keyType: 'aes', usages: ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] };

const FAMILIES: Record<string, Family> = {
  'RSASSA-PKCS1-v1_5': signing('rsa'),
  'RSA-PSS': signing('rsa'),
  'RSA-OAEP': {
    keyType: 'rsa',
    usages: ['decrypt', 'unwrapKey'],
    publicUsages: ['encrypt', 'wrapKey'],
  },
  ECDSA: signing('ec'),
  Ed25519: signing('ed25519'),
  Ed448: signing('ed448'),
  ECDH: agreeing('ec'),
  X25519: agreeing('x25519'),
  X448: agreeing('x448'),
  'AES-CBC': AES,
  'AES-CTR': AES,
  'AES-GCM': AES,
  'AES-KW': { keyType: 'aes', usages: ['wrapKey', 'unwrapKey'] },
  HMAC: { keyType: 'hmac', usages: ['sign', 'verify'] },
  HKDF: { keyType: 'material', usages: DERIVING },
  PBKDF2: { keyType: 'material', usages: DERIVING },
};

/** The block size of each, in bits, which is the default length of an HMAC key. */
const HASHES: Record<string, number> = {
  'SHA-1': 512,
  'SHA-256': 512,
  'SHA-384': 1024,
  'SHA-512': 1024,
  'SHA3-256': 1088,
  'SHA3-384': 832,
  'SHA3-512': 576,
};

/** `kind` is the error's name without "Error". */
export const webError = (kind: string, message: string, cause?: unknown) =>
  new DOMException(message, { name: `${kind}Error`, ...(cause !== undefined && { cause }) });

function nameIn(table: object, given: unknown): string {
  const name = Object(given) === given ? (given as { name?: unknown }).name : given;
  if (name === undefined) throw missing('name');
  const wanted = `${name}`.toUpperCase();
  const known = Object.keys(table).find((each) => each.toUpperCase() === wanted);
  if (!known) throw webError('NotSupported', `Unrecognized algorithm name: ${name}`);
  return known;
}

const missing = (member: string) =>
  codedError(TypeError, 'ERR_MISSING_OPTION', `The algorithm's '${member}' is required`);

export const hashName = (given: unknown): string => nameIn(HASHES, given);

/** An algorithm as a caller gave it, with checked access to its members. */
export class Algorithm {
  readonly name: string;
  readonly family: Family;
  readonly #members: Record<string, unknown>;

  constructor(given: unknown) {
    this.name = nameIn(FAMILIES, given);
    this.family = FAMILIES[this.name];
    this.#members = typeof given === 'string' ? {} : Object(given);
  }

  has(member: string): boolean {
    return this.#members[member] !== undefined;
  }

  get(member: string): unknown {
    if (!this.has(member)) throw missing(member);
    return this.#members[member];
  }

  bytes(member: string): Uint8Array {
    return viewOf(this.get(member), `algorithm.${member}`);
  }

  count(member: string): number {
    const value = Math.trunc(Number(this.get(member)));
    if (value >>> 0 === value) return value;
    throw codedError(
      TypeError,
      'ERR_OUT_OF_RANGE',
      `The algorithm's '${member}' must be between 0 and 2^32 - 1`,
    );
  }

  get hash(): string {
    return hashName(this.get('hash'));
  }

  get namedCurve(): string {
    const name = `${this.get('namedCurve')}`;
    if (name.startsWith('P-') && Object.hasOwn(CURVES, name)) return name;
    throw webError('NotSupported', 'Unrecognized namedCurve');
  }

  /** In bits, of a secret key to be generated or derived. Null where any length will do. */
  get keyLength(): number | null {
    const { keyType } = this.family;
    if (keyType === 'material') return null;
    if (keyType !== 'hmac' && keyType !== 'aes')
      throw webError('NotSupported', `${this.name} keys cannot be derived`);
    const length =
      keyType === 'hmac' && !this.has('length') ? HASHES[this.hash] : this.count('length');
    if (keyType === 'aes' ? AES_LENGTHS.includes(length) : length > 0 && length % 8 === 0)
      return length;
    throw webError('Operation', `Invalid ${this.name} key length: ${length}`);
  }
}

export const AES_LENGTHS = [128, 192, 256];
