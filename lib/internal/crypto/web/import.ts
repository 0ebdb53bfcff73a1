// Keys into and out of Web Crypto.
import { Buffer } from '../../buffer/buffer.ts';
import { validateObject, validateOneOf } from '../../validate.ts';
import { fromBigInt, toArrayBuffer, viewOf } from '../bytes.ts';
import { CURVES, fromJwk, type Jwk, publicPointOf } from '../jwk.ts';
import { decodeKey } from '../key-encoding.ts';
import {
  type AsymmetricKeyObject,
  createSecretKey,
  type KeyObject,
  materialFor,
  type SecretKeyObject,
  wrapKey,
} from '../key-object.ts';
import { keys } from '../native.ts';
import { AES_LENGTHS, Algorithm, webError } from './algorithms.ts';
import { type CryptoKey, createCryptoKey, factsOf, type KeyAlgorithm, readUsages } from './key.ts';

const FORMATS = ['raw', 'raw-secret', 'raw-public', 'spki', 'pkcs8', 'jwk'];

function describeSecret(key: SecretKeyObject, algorithm: Algorithm): KeyAlgorithm {
  const { name, family } = algorithm;
  const length = key.symmetricKeySize * 8;
  if (family.keyType === 'material') return { name };
  if (family.keyType === 'aes' && AES_LENGTHS.includes(length)) return { name, length };
  const isAsStated = !algorithm.has('length') || algorithm.count('length') === length;
  if (family.keyType === 'hmac' && length > 0 && isAsStated)
    return { name, hash: { name: algorithm.hash }, length };
  throw webError('Data', 'Invalid key length');
}

export function describeKey(key: KeyObject, algorithm: Algorithm): KeyAlgorithm {
  const { name, family } = algorithm;
  if (key.type === 'secret' && !family.publicUsages)
    return describeSecret(key as SecretKeyObject, algorithm);
  const { asymmetricKeyType: type, asymmetricKeyDetails: details } = key as AsymmetricKeyObject;
  if (type !== family.keyType) throw webError('Data', 'Invalid key type');
  if (type === 'rsa') {
    const publicExponent = fromBigInt(details.publicExponent as bigint);
    return {
      name,
      modulusLength: details.modulusLength as number,
      publicExponent,
      hash: { name: algorithm.hash },
    };
  }
  if (type !== 'ec') return { name };
  if (CURVES[algorithm.namedCurve] !== details.namedCurve)
    throw webError('Data', 'Named curve mismatch');
  return { name, namedCurve: algorithm.namedCurve };
}

function adopt(
  object: KeyObject,
  algorithm: Algorithm,
  extractable: unknown,
  given: unknown,
): CryptoKey {
  const { name, family } = algorithm;
  const usages = readUsages(
    given,
    object.type === 'public' ? (family.publicUsages ?? []) : family.usages,
    name,
  );
  if (family.keyType === 'material' && extractable)
    throw webError('Syntax', `${name} keys are not extractable`);
  return createCryptoKey({
    object,
    algorithm: describeKey(object, algorithm),
    extractable: Boolean(extractable),
    usages,
  });
}

export const adoptKeyObject = (
  object: KeyObject,
  algorithm: unknown,
  extractable: unknown,
  usages: unknown,
) => adopt(object, new Algorithm(algorithm), extractable, usages);

/** The `alg` of a JSON Web Key, where there is one for the algorithm. */
function joseName({ name, hash, length }: KeyAlgorithm): string | undefined {
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  if (name.startsWith('Ed')) return name;
  const bits = /^SHA-(\d+)$/.exec(hash?.name ?? '')?.[1];
  if (name === 'RSA-OAEP') return bits && (bits === '1' ? name : `${name}-${bits}`);
  return bits && `${{ HMAC: 'H', 'RSA-PSS': 'P' }[name] ?? 'R'}S${bits}`;
}

function checkJwk(jwk: Jwk, key: CryptoKey): void {
  const { algorithm, extractable, usages } = factsOf(key);
  const { use, key_ops: operations, ext, alg } = jwk;
  const purpose = usages.includes('sign') || usages.includes('verify') ? 'sig' : 'enc';
  if (usages.length > 0 && use !== undefined && use !== purpose)
    throw webError('Data', 'Invalid JWK "use" Parameter');
  if (
    operations !== undefined &&
    !(Array.isArray(operations) && usages.every((usage) => operations.includes(usage)))
  ) {
    throw webError('Data', 'Key operations and usage mismatch');
  }
  if (ext === false && extractable)
    throw webError('Data', 'JWK "ext" Parameter and extractable mismatch');
  const expected = joseName(algorithm);
  if (
    alg !== undefined &&
    expected &&
    alg !== expected &&
    !(alg === 'EdDSA' && expected.startsWith('Ed'))
  ) {
    throw webError('Data', 'JWK "alg" does not match the requested algorithm');
  }
}

function readerFor(
  format: string,
  data: unknown,
  algorithm: Algorithm,
): (() => KeyObject) | undefined {
  const { keyType, publicUsages } = algorithm.family;
  if (format === 'jwk') {
    validateObject(data, 'keyData');
    const { kty, k, d } = data as Jwk;
    if (publicUsages) return () => wrapKey(fromJwk(data, d !== undefined), d !== undefined);
    if (keyType === 'material') return undefined;
    if (kty !== 'oct' || typeof k !== 'string')
      throw webError('Data', 'Invalid JWK "kty" or "k" Parameter');
    return () => createSecretKey(Buffer.from(k, 'base64url'));
  }
  const bytes = viewOf(data, 'keyData');
  if (!publicUsages)
    return format === 'raw' || format === 'raw-secret' ? () => createSecretKey(bytes) : undefined;
  const isPrivate = format === 'pkcs8';
  if (isPrivate || format === 'spki')
    return () => wrapKey(decodeKey(bytes, { format: 'der', type: format }, isPrivate), isPrivate);
  if (keyType === 'rsa' || format === 'raw-secret') return undefined;
  const group = keyType === 'ec' ? CURVES[algorithm.namedCurve] : undefined;
  return () => wrapKey(keys.fromParams(keyType, { group, pub: bytes }, false), false);
}

export function importKey(
  format: unknown,
  data: unknown,
  given: unknown,
  extractable: unknown,
  usages: unknown,
): CryptoKey {
  validateOneOf(format, 'format', FORMATS);
  const algorithm = new Algorithm(given);
  const read = readerFor(format, data, algorithm);
  if (!read)
    throw webError('NotSupported', `Unable to import ${algorithm.name} using ${format} format`);
  let object: KeyObject;
  try {
    object = read();
  } catch (cause) {
    throw webError('Data', 'Invalid keyData', cause);
  }
  const key = adopt(object, algorithm, extractable, usages);
  if (format === 'jwk') checkJwk(data as Jwk, key);
  return key;
}

export function exportKey(format: unknown, key: unknown): ArrayBuffer | Jwk {
  validateOneOf(format, 'format', FORMATS);
  const { object, algorithm, extractable, usages } = factsOf(key);
  if (!extractable) throw webError('InvalidAccess', 'key is not extractable');
  const { type } = object;
  const exported = (options: object) => (object as AsymmetricKeyObject).export(options);
  if (format === 'jwk') {
    const alg = joseName(algorithm);
    return {
      key_ops: [...usages],
      ext: true,
      ...(alg && { alg }),
      ...(exported({ format }) as Jwk),
    };
  }
  if (format === 'raw' || format === `raw-${type}`) {
    if (type === 'secret') return toArrayBuffer(materialFor(object, type));
    if (type === 'public' && !algorithm.modulusLength)
      return toArrayBuffer(publicPointOf(materialFor(object, type)));
  } else if (type === { spki: 'public', pkcs8: 'private' }[format]) {
    return toArrayBuffer(exported({ format: 'der', type: format }) as Uint8Array);
  }
  throw webError(
    'NotSupported',
    `Unable to export ${algorithm.name} ${type} key using ${format} format`,
  );
}
