import { cryptoError, viewOf } from '../internal/crypto/bytes.ts';
import { constants } from '../internal/crypto/constants.ts';
import { getHashes, Hash, Hmac, hash } from '../internal/crypto/hash.ts';
import {
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  KeyObject,
} from '../internal/crypto/key-object.ts';
import { digests, numbers } from '../internal/crypto/native.ts';
import * as random from '../internal/crypto/random.ts';
import { unsupported } from '../internal/errors.ts';
import { defineLazy } from '../internal/lazy.ts';
import { unsupportedFunctions } from '../internal/unsupported.ts';
import { warnDeprecated } from '../internal/util/deprecate.ts';

type Class = new (...args: never[]) => object;

/** These classes predate the keyword, so programs call them without `new`. */
function callable(Class: Class, deprecation?: string): Class {
  function construct(...args: never[]) {
    if (deprecation) warnDeprecated(`crypto.${Class.name} constructor is deprecated.`, deprecation);
    return Reflect.construct(Class, args, new.target ?? Class);
  }
  construct.prototype = Class.prototype;
  Class.prototype.constructor = construct;
  return Object.defineProperty(construct, 'name', { value: Class.name }) as unknown as Class;
}

function timingSafeEqual(buf1: unknown, buf2: unknown): boolean {
  const [left, right] = [viewOf(buf1, 'buf1'), viewOf(buf2, 'buf2')];
  if (left.length === right.length) return digests.equalInConstantTime(left, right);
  throw cryptoError(
    'TIMING_SAFE_EQUAL_LENGTH',
    'Input buffers must have the same byte length',
    RangeError,
  );
}

const crypto = {
  ...random,

  createHash: (algorithm: string, options?: object) => new Hash(algorithm, options),
  createHmac: (algorithm: string, key: unknown, options?: object) =>
    new Hmac(algorithm, key, options),
  Hash: callable(Hash, 'DEP0179'),
  Hmac: callable(Hmac, 'DEP0181'),
  hash,
  getHashes,
  timingSafeEqual,
  KeyObject,
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  constants,
  getCurves: () => numbers.curveNames().sort(),
  fips: 0,
  getFips: () => 0,
  setFips(enabled: unknown) {
    if (enabled) throw unsupported('FIPS mode');
  },
  secureHeapUsed: () => ({ total: 0, used: 0, utilization: Number.NaN, min: 2 }),
  ...unsupportedFunctions(
    'crypto',
    `argon2 argon2Sync createMac getMacs parsePKCS12 setEngine encapsulate
    decapsulate Certificate`,
  ),
};

// The rest loads when it is first used.
function offer(module: () => object, names: string): void {
  for (const name of names.split(/\s+/))
    defineLazy(crypto, { [name]: () => Reflect.get(module(), name) });
}

function offerClasses(module: () => object, factories: Record<string, string>): void {
  for (const [factory, name] of Object.entries(factories)) {
    const find = () => Reflect.get(module(), name) as Class;
    defineLazy(crypto, {
      [name]: () => Object.setPrototypeOf(callable(find()), find()),
      [factory]:
        () =>
        (...args: never[]) =>
          new (find())(...args),
    });
  }
}

offer(
  () => load('../internal/crypto/derive.ts'),
  'hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync',
);
offer(() => load('../internal/crypto/cipher-info.ts'), 'getCiphers getCipherInfo');
offer(() => load('../internal/crypto/sign.ts'), 'sign verify');
offer(
  () => load('../internal/crypto/rsa.ts'),
  'publicEncrypt publicDecrypt privateEncrypt privateDecrypt',
);
offer(() => load('../internal/crypto/agree.ts'), 'diffieHellman');
offer(
  () => load('../internal/crypto/generate.ts'),
  `generateKey generateKeySync generateKeyPair generateKeyPairSync
  generatePrime generatePrimeSync checkPrime checkPrimeSync`,
);
offer(() => load('../internal/crypto/certificate.ts'), 'X509Certificate');
offer(() => load('../internal/crypto/web/subtle.ts'), 'subtle');
offerClasses(() => load('../internal/crypto/cipher.ts'), {
  createCipheriv: 'Cipheriv',
  createDecipheriv: 'Decipheriv',
});
offerClasses(() => load('../internal/crypto/sign.ts'), {
  createSign: 'Sign',
  createVerify: 'Verify',
});
offerClasses(() => load('../internal/crypto/agree.ts'), { createECDH: 'ECDH' });
offerClasses(() => load('../internal/crypto/diffie-hellman.ts'), {
  createDiffieHellman: 'DiffieHellman',
  createDiffieHellmanGroup: 'DiffieHellmanGroup',
  getDiffieHellman: 'DiffieHellmanGroup',
});
defineLazy(crypto, {
  webcrypto: () => load<{ crypto: object }>('../internal/crypto/web/global.ts').crypto,
});

for (const name of ['pseudoRandomBytes', 'prng', 'rng'])
  defineLazy(crypto, { [name]: () => random.randomBytes }, false);

export default crypto;
