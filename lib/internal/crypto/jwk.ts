// JSON Web Keys: RFC 7517, RFC 7518 and RFC 8037.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgValue } from '../errors.ts';
import { validateObject, validateOneOf, validateString } from '../validate.ts';
import { cryptoError, fromBigInt, toBigInt } from './bytes.ts';
import { type KeyHandle, keys, numbers, type Params } from './native.ts';

export type Jwk = Record<string, unknown>;

const RSA_PUBLIC = { n: 'n', e: 'e' };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};
/** OpenSSL's names of the curves. */
export const CURVES: Record<string, string> = {
  'P-256': 'prime256v1',
  secp256k1: 'secp256k1',
  'P-384': 'secp384r1',
  'P-521': 'secp521r1',
};
const OKP_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];
const LATTICE = /^ML-(DSA-(44|65|87)|KEM-(512|768|1024))$/;
export const UNCOMPRESSED = 4;

export const toBase64url = (bytes: Uint8Array): string => bufferOver(bytes).toString('base64url');

export function publicPointOf(key: KeyHandle): Uint8Array {
  const { group, pub } = keys.toParams(key, false);
  return group
    ? numbers.encodePoint(group as string, pub as Uint8Array, false, UNCOMPRESSED)!
    : (pub as Uint8Array);
}

export function toJwk(key: KeyHandle, isPrivate: boolean): Jwk {
  const [type, bits] = keys.describe(key);
  const params = keys.toParams(key, isPrivate);
  const encode = (name: string, size?: number) => {
    const value = params[name];
    if (value === undefined)
      throw cryptoError('OPERATION_FAILED', `The key has no ${name} to export`);
    return toBase64url(typeof value === 'bigint' ? fromBigInt(value, size) : (value as Uint8Array));
  };
  if (type === 'RSA') {
    const members = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC).map(([member, name]) => [
      member,
      encode(name),
    ]);
    return { kty: 'RSA', ...Object.fromEntries(members) };
  }
  if (type === 'EC') {
    const crv = Object.keys(CURVES).find((name) => CURVES[name] === params.group);
    if (!crv)
      throw cryptoError('JWK_UNSUPPORTED_CURVE', `Unsupported JWK EC curve: ${params.group}.`);
    const size = Math.ceil(bits / 8);
    const point = publicPointOf(key).subarray(1);
    const [x, y] = [point.subarray(0, size), point.subarray(size)].map(toBase64url);
    return { kty: 'EC', x, y, crv, ...(isPrivate && { d: encode('priv', size) }) };
  }
  if (LATTICE.test(type))
    return {
      kty: 'AKP',
      alg: type,
      pub: encode('pub'),
      ...(isPrivate && { priv: encode('seed') }),
    };
  const crv = OKP_CURVES.find((name) => name.toUpperCase() === type);
  if (!crv) throw cryptoError('JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
  return { crv, ...(isPrivate && { d: encode('priv') }), x: encode('pub'), kty: 'OKP' };
}

function paramsOf(jwk: Jwk, isPrivate: boolean): [type: string, params: Params] {
  const decode = (member: string) => {
    const value = jwk[member];
    validateString(value, `key.${member}`);
    return Buffer.from(value, 'base64url');
  };
  validateOneOf(jwk.kty, 'key.kty', ['RSA', 'EC', 'OKP', 'AKP']);
  if (jwk.kty === 'AKP') {
    if (!LATTICE.test(`${jwk.alg}`)) throw invalidArgValue('key.alg', jwk.alg);
    return [`${jwk.alg}`, { pub: decode('pub'), seed: isPrivate ? decode('priv') : undefined }];
  }
  if (jwk.kty === 'RSA') {
    const members = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    return [
      'RSA',
      Object.fromEntries(members.map(([member, name]) => [name, toBigInt(decode(member))])),
    ];
  }
  const { crv } = jwk;
  if (jwk.kty === 'OKP') {
    validateOneOf(crv, 'key.crv', OKP_CURVES);
    return [crv, { pub: decode('x'), priv: isPrivate ? decode('d') : undefined }];
  }
  validateOneOf(crv, 'key.crv', Object.keys(CURVES));
  const size = Math.ceil(Number(/\d+/.exec(crv)) / 8);
  const coordinates = ['x', 'y'].map((member) => fromBigInt(toBigInt(decode(member)), size));
  const pub = Buffer.concat([Uint8Array.of(UNCOMPRESSED), ...coordinates]);
  return ['EC', { group: CURVES[crv], pub, priv: isPrivate ? toBigInt(decode('d')) : undefined }];
}

export function fromJwk(jwk: unknown, isPrivate: boolean): KeyHandle {
  validateObject(jwk, 'key.key');
  const [type, params] = paramsOf(jwk as Jwk, isPrivate);
  const invalid = () =>
    cryptoError('INVALID_JWK', `Invalid JWK ${(jwk as Jwk).kty} key`, TypeError);
  let key: KeyHandle;
  try {
    key = keys.fromParams(type, params, isPrivate);
  } catch {
    throw invalid();
  }
  // The check of an RSA key tests its primes, which takes longer than many signatures.
  if (isPrivate && type !== 'RSA' && !keys.isConsistent(key)) throw invalid();
  return key;
}
