// Each algorithm's operations, as work for the pool.
import { Buffer } from '../../buffer/buffer.ts';
import { agreementWork } from '../agree.ts';
import { fromBigInt, toBigInt } from '../bytes.ts';
import { CipherState } from '../cipher.ts';
import { constants } from '../constants.ts';
import { hkdfWork, pbkdf2Work } from '../derive.ts';
import { materialFor } from '../key-object.ts';
import { ciphers, digests } from '../native.ts';
import { decryptWork, encryptWork } from '../rsa.ts';
import { signWork, verifyWork } from '../sign.ts';
import { mapped, type Work, work } from '../work.ts';
import { type Algorithm, webError } from './algorithms.ts';
import { factsOf, type KeyFacts } from './key.ts';

const AES_BLOCK = 16;
const KEY_WRAP_IV = new Uint8Array(8).fill(0xa6);
const GCM_TAG_BITS = [32, 64, 96, 104, 112, 120, 128];

const secretOf = ({ object }: KeyFacts) => materialFor<Uint8Array>(object, 'secret');

function gcmWork(
  algorithm: Algorithm,
  key: KeyFacts,
  data: Uint8Array,
  encrypts: boolean,
): Work<Uint8Array> {
  const bits = algorithm.has('tagLength') ? algorithm.count('tagLength') : 128;
  if (!GCM_TAG_BITS.includes(bits))
    throw webError('Operation', `${bits} is not a valid AES-GCM tag length`);
  const state = new CipherState(
    `aes-${key.algorithm.length}-gcm`,
    encrypts,
    secretOf(key),
    algorithm.bytes('iv'),
    bits / 8,
  );
  const handle = state.handle!;
  if (algorithm.has('additionalData')) state.authenticate(algorithm.bytes('additionalData'));
  if (encrypts)
    return mapped(work(ciphers.cipher, handle, data), (sealed) =>
      Buffer.concat([sealed, state.readTag(handle)!]),
    );
  if (data.length < bits / 8) throw webError('Operation', 'The provided data is too small');
  state.expectTag(data.subarray(-bits / 8));
  return work(ciphers.cipher, handle, data.subarray(0, -bits / 8));
}

type Start = (iv: Uint8Array, input: Uint8Array) => Work<Uint8Array>;

/** OpenSSL counts with the whole block, and the standard only with its last `length` bits. */
function counterWork(algorithm: Algorithm, data: Uint8Array, start: Start): Work<Uint8Array> {
  const [counter, length] = [algorithm.bytes('counter'), algorithm.count('length')];
  if (length < 1 || length > 128)
    throw webError('Operation', 'AES-CTR algorithm.length must be between 1 and 128');
  if (data.length > AES_BLOCK * 2 ** length)
    throw webError('Operation', 'The data is too long for the AES-CTR counter');
  const first = toBigInt(counter);
  const count = BigInt.asUintN(length, first);
  const wrapsAt = Number(2n ** BigInt(length) - count) * AES_BLOCK;
  const head = start(counter, data.subarray(0, wrapsAt));
  if (data.length <= wrapsAt) return head;
  // A counter seldom wraps around, so the rest is not worth a second job.
  const tail = start(fromBigInt(first - count, AES_BLOCK), data.subarray(wrapsAt))();
  return mapped(head, (bytes) => Buffer.concat([bytes, tail]));
}

export function cipherWork(
  algorithm: Algorithm,
  key: KeyFacts,
  data: Uint8Array,
  encrypts: boolean,
): Work<Uint8Array> {
  const { name } = algorithm;
  if (name === 'AES-GCM') return gcmWork(algorithm, key, data, encrypts);
  if (name === 'RSA-OAEP') {
    const oaepLabel = algorithm.has('label') ? algorithm.bytes('label') : undefined;
    return (encrypts ? encryptWork : decryptWork)(
      { key: key.object, oaepHash: key.algorithm.hash!.name, oaepLabel },
      data,
    );
  }
  const { length } = key.algorithm;
  const starter =
    (cipher: string): Start =>
    (iv, input) =>
      work(ciphers.cipher, new CipherState(cipher, encrypts, secretOf(key), iv).handle!, input);
  if (name === 'AES-KW') return starter(`id-aes${length}-wrap`)(KEY_WRAP_IV, data);
  if (name === 'AES-CBC') return starter(`aes-${length}-cbc`)(algorithm.bytes('iv'), data);
  return counterWork(algorithm, data, starter(`aes-${length}-ctr`));
}

function schemeOf(
  algorithm: Algorithm,
  key: KeyFacts,
): [digest: string | undefined, options: object] {
  const options = { key: key.object };
  const digest = key.algorithm.hash?.name;
  if (algorithm.name === 'ECDSA')
    return [algorithm.hash, { ...options, dsaEncoding: 'ieee-p1363' }];
  if (algorithm.name === 'RSA-PSS') {
    return [
      digest,
      {
        ...options,
        padding: constants.RSA_PKCS1_PSS_PADDING,
        saltLength: algorithm.count('saltLength'),
      },
    ];
  }
  const hasContext = algorithm.name === 'Ed448' && algorithm.has('context');
  return [digest, hasContext ? { ...options, context: algorithm.bytes('context') } : options];
}

export function signatureWork(
  algorithm: Algorithm,
  key: KeyFacts,
  data: Uint8Array,
): Work<Uint8Array> {
  if (algorithm.name === 'HMAC')
    return work(digests.hmac, key.algorithm.hash!.name, secretOf(key), data);
  const [digest, options] = schemeOf(algorithm, key);
  return signWork(digest, data, options);
}

export function verificationWork(
  algorithm: Algorithm,
  key: KeyFacts,
  signature: Uint8Array,
  data: Uint8Array,
): Work<boolean> {
  if (algorithm.name === 'HMAC') {
    const given = new Uint8Array(signature);
    return mapped(signatureWork(algorithm, key, data), (right) =>
      digests.equalInConstantTime(right, given),
    );
  }
  const [digest, options] = schemeOf(algorithm, key);
  return verifyWork(digest, data, options, signature);
}

function leadingBits(bytes: Uint8Array, length: number): Uint8Array {
  if (length > bytes.length * 8) throw webError('Operation', 'derived bit length is too small');
  const kept = bytes.subarray(0, Math.ceil(length / 8));
  if (length % 8 !== 0) kept[kept.length - 1] &= 0xff00 >> (length % 8);
  return kept;
}

export function derivationWork(
  algorithm: Algorithm,
  key: KeyFacts,
  length: number | null,
): Work<Uint8Array> {
  if (algorithm.family.keyType !== 'material') {
    const peer = factsOf(algorithm.get('public'));
    if (peer.object.type !== 'public')
      throw webError('InvalidAccess', 'algorithm.public must be a public key');
    if (
      peer.algorithm.name !== algorithm.name ||
      peer.algorithm.namedCurve !== key.algorithm.namedCurve
    ) {
      throw webError('InvalidAccess', 'The public and private keys must be of the same type');
    }
    const agreement = agreementWork({ privateKey: key.object, publicKey: peer.object });
    return mapped(agreement, (secret) => (length === null ? secret : leadingBits(secret, length)));
  }
  if (length === null) throw webError('Operation', 'length cannot be null');
  if (length % 8 !== 0) throw webError('Operation', 'length must be a multiple of 8');
  const salt = algorithm.bytes('salt');
  if (algorithm.name === 'PBKDF2')
    return pbkdf2Work(
      secretOf(key),
      salt,
      algorithm.count('iterations'),
      length / 8,
      algorithm.hash,
    );
  return mapped(
    hkdfWork(algorithm.hash, key.object, salt, algorithm.bytes('info'), length / 8),
    (bits) => new Uint8Array(bits),
  );
}
