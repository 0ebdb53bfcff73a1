// https://w3c.github.io/webcrypto/#subtlecrypto-interface
import { bufferOver } from '../../buffer/allocate.ts';
import { Buffer } from '../../buffer/buffer.ts';
import { DOMException } from '../../dom-exception.ts';
import { illegalConstructor } from '../../errors.ts';
import { defineInterface } from '../../web-interface.ts';
import { toArrayBuffer, toBigInt, viewOf } from '../bytes.ts';
import { keyWork } from '../generate.ts';
import { type KeyObject, SecretKeyObject, wrapKey } from '../key-object.ts';
import { digests } from '../native.ts';
import { promised, type Work, work } from '../work.ts';
import { Algorithm, hashName, type Usage, webError } from './algorithms.ts';
import { describeKey, exportKey, importKey } from './import.ts';
import { createCryptoKey, keyFor, readUsages } from './key.ts';
import { cipherWork, derivationWork, signatureWork, verificationWork } from './operations.ts';

/** Whatever goes wrong beneath the standard's own checks is an OperationError. */
async function perform<T>(prepare: () => Work<T>): Promise<T> {
  try {
    return await promised(prepare());
  } catch (cause) {
    const isMisuse = cause instanceof TypeError && !Object(cause).code?.startsWith('ERR_CRYPTO');
    if (isMisuse || cause instanceof DOMException) throw cause;
    throw webError('Operation', 'The operation failed for an operation-specific reason', cause);
  }
}

function runCipher(usage: Usage, given: unknown, key: unknown, data: unknown): Promise<Uint8Array> {
  const algorithm = new Algorithm(given);
  const encrypts = usage === 'encrypt' || usage === 'wrapKey';
  return perform(() =>
    cipherWork(algorithm, keyFor(algorithm, key, usage), viewOf(data, 'data'), encrypts),
  );
}

function derive(
  usage: Usage,
  given: unknown,
  key: unknown,
  length: number | null,
): Promise<Uint8Array> {
  const algorithm = new Algorithm(given);
  return perform(() => derivationWork(algorithm, keyFor(algorithm, key, usage), length));
}

function generationOptions(algorithm: Algorithm): object {
  const { keyType } = algorithm.family;
  if (keyType === 'ec') return { namedCurve: algorithm.namedCurve };
  if (keyType !== 'rsa') return {};
  return {
    modulusLength: algorithm.count('modulusLength'),
    publicExponent: Number(toBigInt(algorithm.bytes('publicExponent'))),
  };
}

export class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  async digest(algorithm: unknown, data: unknown) {
    return toArrayBuffer(
      await perform(() => work(digests.digest, hashName(algorithm), viewOf(data, 'data'))),
    );
  }

  async encrypt(algorithm: unknown, key: unknown, data: unknown) {
    return toArrayBuffer(await runCipher('encrypt', algorithm, key, data));
  }

  async decrypt(algorithm: unknown, key: unknown, data: unknown) {
    return toArrayBuffer(await runCipher('decrypt', algorithm, key, data));
  }

  async sign(given: unknown, key: unknown, data: unknown) {
    const algorithm = new Algorithm(given);
    return toArrayBuffer(
      await perform(() =>
        signatureWork(algorithm, keyFor(algorithm, key, 'sign'), viewOf(data, 'data')),
      ),
    );
  }

  async verify(given: unknown, key: unknown, signature: unknown, data: unknown) {
    const algorithm = new Algorithm(given);
    const facts = keyFor(algorithm, key, 'verify');
    return perform(() =>
      verificationWork(algorithm, facts, viewOf(signature, 'signature'), viewOf(data, 'data')),
    );
  }

  async generateKey(given: unknown, extractable: unknown, keyUsages: unknown) {
    const algorithm = new Algorithm(given);
    const { keyType, usages: privateUsages, publicUsages } = algorithm.family;
    if (keyType === 'material')
      throw webError('NotSupported', `${algorithm.name} keys cannot be generated`);
    const wanted = readUsages(
      keyUsages,
      [...privateUsages, ...(publicUsages ?? [])],
      algorithm.name,
    );
    const create = (object: KeyObject, allowed: Usage[]) =>
      createCryptoKey({
        object,
        algorithm: describeKey(object, algorithm),
        extractable: Boolean(extractable) || object.type === 'public',
        usages: wanted.filter((usage) => allowed.includes(usage)),
      });
    if (!publicUsages) {
      return create(
        new SecretKeyObject(
          await perform(() => work(digests.randomBytes, algorithm.keyLength! / 8)),
        ),
        privateUsages,
      );
    }
    const pair = await perform(() => keyWork(keyType, generationOptions(algorithm)));
    return {
      publicKey: create(wrapKey(pair, false), publicUsages),
      privateKey: create(wrapKey(pair, true), privateUsages),
    };
  }

  async deriveBits(algorithm: unknown, baseKey: unknown, length: number | null = null) {
    return toArrayBuffer(
      await derive('deriveBits', algorithm, baseKey, length === null ? null : length >>> 0),
    );
  }

  async deriveKey(
    algorithm: unknown,
    baseKey: unknown,
    derived: unknown,
    extractable: unknown,
    usages: unknown,
  ) {
    const bits = await derive('deriveKey', algorithm, baseKey, new Algorithm(derived).keyLength);
    return importKey('raw', bits, derived, extractable, usages);
  }

  async importKey(
    format: unknown,
    data: unknown,
    algorithm: unknown,
    extractable: unknown,
    usages: unknown,
  ) {
    return importKey(format, data, algorithm, extractable, usages);
  }

  async exportKey(format: unknown, key: unknown) {
    return exportKey(format, key);
  }

  async wrapKey(format: unknown, key: unknown, wrappingKey: unknown, algorithm: unknown) {
    let data: unknown = exportKey(format, key);
    if (format === 'jwk') {
      const json = JSON.stringify(data);
      // AES-KW takes only whole blocks of eight bytes.
      data = Buffer.from(
        new Algorithm(algorithm).name === 'AES-KW'
          ? json.padEnd(Math.ceil(json.length / 8) * 8)
          : json,
      );
    }
    return toArrayBuffer(await runCipher('wrapKey', algorithm, wrappingKey, data));
  }

  async unwrapKey(
    format: unknown,
    wrapped: unknown,
    unwrappingKey: unknown,
    unwrapAlgorithm: unknown,
    algorithm: unknown,
    extractable: unknown,
    usages: unknown,
  ) {
    const bytes = await runCipher('unwrapKey', unwrapAlgorithm, unwrappingKey, wrapped);
    return importKey(
      format,
      format === 'jwk' ? parseJwk(bytes) : bytes,
      algorithm,
      extractable,
      usages,
    );
  }
}
defineInterface(SubtleCrypto);

function parseJwk(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(bufferOver(bytes).toString());
  } catch (cause) {
    throw webError('Data', 'Invalid wrapped JWK key', cause);
  }
}

export const subtle: SubtleCrypto = Object.create(SubtleCrypto.prototype);
