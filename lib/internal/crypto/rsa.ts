// Encryption with RSA keys.
import { bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { validateString } from '../validate.ts';
import { toBytes } from './bytes.ts';
import { constants } from './constants.ts';
import { readKey } from './key-object.ts';
import { asymmetric, type Transform } from './native.ts';
import { findDigest } from './sum.ts';
import { mapped, type Work, work } from './work.ts';

type Options = { padding?: number; oaepHash?: unknown; oaepLabel?: unknown; encoding?: string };

const { RSA_PKCS1_PADDING, RSA_PKCS1_OAEP_PADDING } = constants;

function oaepDigest(name: unknown): string | undefined {
  if (name === undefined) return undefined;
  validateString(name, 'key.oaepHash');
  const digest = findDigest(name);
  if (!digest) throw codedError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  return digest.name;
}

const operation =
  (transform: Transform, isPrivate: boolean, defaultPadding: number) =>
  (given: unknown, data: unknown): Work<Buffer> => {
    const { padding, oaepHash, oaepLabel, encoding } = Object(given) as Options;
    const mode = padding || defaultPadding;
    const oaep = {
      digest: oaepDigest(oaepHash),
      'oaep-label':
        oaepLabel === undefined ? undefined : toBytes(oaepLabel, 'key.oaepLabel', encoding),
    };
    const params = { 'pad-mode': mode, ...(mode === RSA_PKCS1_OAEP_PADDING && oaep) };
    return mapped(
      work(transform, readKey(given, isPrivate), params, toBytes(data, 'buffer', encoding)),
      bufferOver,
    );
  };

export const encryptWork = operation(asymmetric.encrypt, false, RSA_PKCS1_OAEP_PADDING);
// Bad PKCS #1 v1.5 padding gives noise rather than an error, so that it tells an attacker nothing.
export const decryptWork = operation(asymmetric.decrypt, true, RSA_PKCS1_OAEP_PADDING);
const sealWork = operation(asymmetric.signDigest, true, RSA_PKCS1_PADDING);
const recoverWork = operation(asymmetric.recover, false, RSA_PKCS1_PADDING);

export const publicEncrypt = (key: unknown, data: unknown) => encryptWork(key, data)();
export const privateDecrypt = (key: unknown, data: unknown) => decryptWork(key, data)();
export const privateEncrypt = (key: unknown, data: unknown) => sealWork(key, data)();
export const publicDecrypt = (key: unknown, data: unknown) => recoverWork(key, data)();
