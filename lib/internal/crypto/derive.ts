// Keys from passwords and from other keys.
import { bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { incompatibleOptions, outOfRange } from '../errors.ts';
import { validateInt32, validateInteger, validateString } from '../validate.ts';
import { cryptoError, toArrayBuffer, toBytes } from './bytes.ts';
import { readSecret } from './key-object.ts';
import { digests, type Params } from './native.ts';
import { requireDigest } from './sum.ts';
import { inBackground, mapped, type Work, work } from './work.ts';

const derive = (method: string, params: Params, size: number) =>
  mapped(work(digests.deriveKey, method, params, size), bufferOver);

export function pbkdf2Work(...[password, salt, iterations, size, digest]: unknown[]): Work<Buffer> {
  validateString(digest, 'digest');
  const secrets = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  validateInt32(iterations, 'iterations', 1);
  validateInt32(size, 'keylen', 0);
  // "pkcs5" lifts the lower bounds of NIST SP 800-132, which are the caller's to keep.
  return derive(
    'PBKDF2',
    { ...secrets, iter: iterations, digest: requireDigest(digest).name, pkcs5: 1 },
    size,
  );
}

function scryptWork(...[password, salt, size, options]: unknown[]): Work<Buffer> {
  const secrets = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  validateInt32(size, 'keylen', 0);
  const read = (name: string, max = 2 ** 32 - 1) => {
    const value = (options as Record<string, unknown> | undefined)?.[name];
    if (value !== undefined) validateInteger(value, name, 0, max);
    return value;
  };
  const either = (short: string, long: string) => {
    const [first, second] = [read(short), read(long)];
    if (first !== undefined && second !== undefined) throw incompatibleOptions(short, long);
    return first ?? second;
  };
  const n = either('N', 'cost') || 16_384;
  const r = either('r', 'blockSize') || 8;
  const p = either('p', 'parallelization') || 1;
  const memory = read('maxmem', Number.MAX_SAFE_INTEGER) || 32 * 2 ** 20;
  const problem = digests.checkScrypt(n, r, p, memory);
  if (problem)
    throw cryptoError('INVALID_SCRYPT_PARAMS', `Invalid scrypt params: ${problem}`, RangeError);
  return derive('SCRYPT', { ...secrets, n, r, p, maxmem_bytes: memory }, size);
}

const MAX_INFO = 1024;

export function hkdfWork(...[digest, key, salt, info, size]: unknown[]): Work<ArrayBuffer> {
  validateString(digest, 'digest');
  const inputs = {
    key: readSecret(key, undefined, 'ikm'),
    salt: toBytes(salt, 'salt'),
    info: toBytes(info, 'info'),
  };
  validateInteger(size, 'length', 0, Number.MAX_SAFE_INTEGER);
  if (inputs.info.length > MAX_INFO)
    throw outOfRange('info', `must not contain more than ${MAX_INFO} bytes`, inputs.info.length);
  const { name, size: blockSize } = requireDigest(digest);
  if (size > 255 * blockSize) throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
  return mapped(derive('HKDF', { ...inputs, digest: name }, size), toArrayBuffer);
}

export const pbkdf2Sync = (...args: unknown[]) => pbkdf2Work(...args)();
export const scryptSync = (...args: unknown[]) => scryptWork(...args)();
export const hkdfSync = (...args: unknown[]) => hkdfWork(...args)();

export function pbkdf2(...args: unknown[]): void {
  if (typeof args[4] === 'function') args.splice(4, 0, undefined);
  inBackground(pbkdf2Work(...args), args[5]);
}

export function scrypt(...args: unknown[]): void {
  if (args[4] === undefined) args.splice(3, 0, undefined);
  inBackground(scryptWork(...args), args[4]);
}

export function hkdf(...args: unknown[]): void {
  inBackground(hkdfWork(...args), args[5]);
}
