// Key agreement with key objects and on elliptic curves.
import { bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { invalidArgValue } from '../errors.ts';
import { warnDeprecated } from '../util/deprecate.ts';
import { validateObject, validateString } from '../validate.ts';
import { cryptoError, encodeResult, fromBigInt, toBigInt, toBytes } from './bytes.ts';
import { UNCOMPRESSED } from './jwk.ts';
import { readKey, typeOfKey } from './key-object.ts';
import { asymmetric, keys, numbers } from './native.ts';
import { mapped, nowOrLater, type Work, work } from './work.ts';

export function agreementWork(options: unknown): Work<Buffer> {
  validateObject(options, 'options');
  const { privateKey, publicKey } = options as Record<string, unknown>;
  if (privateKey == null) throw invalidArgValue('options.privateKey', privateKey);
  if (publicKey == null) throw invalidArgValue('options.publicKey', publicKey);
  const [own, peer] = [readKey(privateKey, true), readKey(publicKey, false)];
  const [type, peerType] = [own, peer].map(typeOfKey);
  if (type !== peerType || !['dh', 'ec', 'x25519', 'x448'].includes(type)) {
    throw cryptoError(
      'INCOMPATIBLE_KEY',
      `Incompatible key types for Diffie-Hellman: ${type} and ${peerType}`,
    );
  }
  return mapped(work(asymmetric.agree, own, peer, type === 'dh' ? { pad: 1 } : {}), bufferOver);
}

export const diffieHellman = (options: unknown, callback?: unknown) =>
  nowOrLater(agreementWork(options), callback);

const FORMS = new Map([
  ['compressed', 2],
  ['uncompressed', UNCOMPRESSED],
  ['hybrid', 6],
]);

function formOf(name: string | undefined): number {
  const form = FORMS.get(name || 'uncompressed');
  if (!form) throw cryptoError('ECDH_INVALID_FORMAT', `Invalid ECDH format: ${name}`, TypeError);
  return form;
}

function readCurve(name: unknown): string {
  validateString(name, 'curve');
  if (!numbers.curveNames().includes(name))
    throw cryptoError('INVALID_CURVE', 'Invalid EC curve name', TypeError);
  return name;
}

function readPoint(curve: string, point: Uint8Array, form: number): Uint8Array {
  const encoded = numbers.encodePoint(curve, point, false, form);
  if (!encoded) throw cryptoError('OPERATION_FAILED', 'Failed to convert Buffer to EC_POINT');
  return encoded;
}

export class ECDH {
  readonly #curve: string;
  #private: bigint | undefined;
  #public: Uint8Array | undefined;

  constructor(curve: unknown) {
    this.#curve = readCurve(curve);
  }

  static convertKey(
    key: unknown,
    curve: unknown,
    inputEncoding?: string,
    outputEncoding?: string,
    form?: string,
  ) {
    validateString(curve, 'curve');
    const point = toBytes(key, 'key', inputEncoding);
    return point.length === 0
      ? ''
      : encodeResult(readPoint(readCurve(curve), point, formOf(form)), outputEncoding);
  }

  generateKeys(encoding?: string, form?: string): Buffer | string {
    const { priv, pub } = keys.toParams(
      keys.generateKeyPair(undefined, 'EC', { group: this.#curve }),
      true,
    );
    this.#private = priv as bigint;
    this.#public = pub as Uint8Array;
    return this.getPublicKey(encoding, form);
  }

  computeSecret(
    peerKey: unknown,
    inputEncoding?: string,
    outputEncoding?: string,
  ): Buffer | string {
    const group = this.#curve;
    const point = numbers.encodePoint(
      group,
      toBytes(peerKey, 'key', inputEncoding),
      false,
      UNCOMPRESSED,
    );
    const own =
      this.#public &&
      keys.fromParams('EC', { group, priv: this.#private, pub: this.#public }, true);
    if (!own || !keys.isConsistent(own))
      throw cryptoError('INVALID_KEYPAIR', 'Invalid key pair', RangeError);
    if (!point)
      throw cryptoError('ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
    return encodeResult(
      asymmetric.agree(undefined, own, keys.fromParams('EC', { group, pub: point }, false), {}),
      outputEncoding,
    );
  }

  getPublicKey(encoding?: string, form?: string): Buffer | string {
    const shape = formOf(form);
    if (!this.#public) throw cryptoError('OPERATION_FAILED', 'Failed to get ECDH public key');
    return encodeResult(readPoint(this.#curve, this.#public, shape), encoding);
  }

  getPrivateKey(encoding?: string): Buffer | string {
    if (this.#private === undefined)
      throw cryptoError('OPERATION_FAILED', 'Failed to get ECDH private key');
    return encodeResult(fromBigInt(this.#private), encoding);
  }

  setPublicKey(key: unknown, encoding?: string): this {
    warnDeprecated('ecdh.setPublicKey() is deprecated.', 'DEP0031');
    this.#public = readPoint(this.#curve, toBytes(key, 'key', encoding), UNCOMPRESSED);
    return this;
  }

  setPrivateKey(key: unknown, encoding?: string): this {
    const bytes = toBytes(key, 'key', encoding);
    const point = numbers.encodePoint(this.#curve, bytes, true, UNCOMPRESSED);
    if (!point)
      throw cryptoError(
        'INVALID_KEYTYPE',
        'Private key is not valid for specified curve.',
        RangeError,
      );
    this.#private = toBigInt(bytes);
    this.#public = point;
    return this;
  }
}
