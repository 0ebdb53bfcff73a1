// Key agreement modulo a prime, with the numbers in the open.
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { validateInt32, validateString } from '../validate.ts';
import { cryptoError, encodeResult, fromBigInt, toBigInt, toBytes } from './bytes.ts';
import { constants } from './constants.ts';
import { groupPrime, keyWork } from './generate.ts';
import { keys, numbers } from './native.ts';

interface Numbers {
  prime: bigint;
  generator: bigint;
  private?: bigint;
  public?: bigint;
}

const MIN_BITS = 512;
const state = Symbol('numbers');

const power = (base: bigint, exponent: bigint, prime: bigint) =>
  numbers.power(fromBigInt(base), fromBigInt(exponent), fromBigInt(prime));
const isPrime = (number: bigint) => numbers.checkPrime(undefined, fromBigInt(number));

function present(number: bigint | undefined, role: string, encoding?: string): Buffer | string {
  if (number === undefined)
    throw cryptoError('INVALID_STATE', `No ${role} key - did you forget to generate one?`);
  return encodeResult(fromBigInt(number), encoding);
}

class Exchange {
  declare readonly [state]: Numbers;

  constructor(prime: bigint, generator: bigint) {
    Object.defineProperty(this, state, { value: { prime, generator } });
  }

  get verifyError(): number {
    const { prime, generator } = this[state];
    const unsuitable = generator >= prime - 1n ? constants.DH_NOT_SUITABLE_GENERATOR : 0;
    if (!isPrime(prime)) return unsuitable | constants.DH_CHECK_P_NOT_PRIME;
    return unsuitable | (isPrime(prime >> 1n) ? 0 : constants.DH_CHECK_P_NOT_SAFE_PRIME);
  }

  generateKeys(encoding?: string): Buffer | string {
    const own = this[state];
    const domain = { p: own.prime, g: own.generator };
    own.private ??= keys.toParams(
      keys.generateLike(undefined, keys.fromParams('DH', domain, false)),
      true,
    ).priv as bigint;
    const bytes = power(own.generator, own.private, own.prime);
    own.public = toBigInt(bytes);
    return encodeResult(bytes, encoding);
  }

  computeSecret(
    peerKey: unknown,
    inputEncoding?: string,
    outputEncoding?: string,
  ): Buffer | string {
    const own = this[state];
    const peer = toBigInt(toBytes(peerKey, 'key', inputEncoding));
    if (peer <= 1n || peer >= own.prime - 1n) {
      throw cryptoError(
        'INVALID_KEYLEN',
        `Supplied key is too ${peer <= 1n ? 'small' : 'large'}`,
        RangeError,
      );
    }
    if (own.private === undefined)
      throw cryptoError('INVALID_STATE', 'Cannot compute shared secret without a private key');
    return encodeResult(power(peer, own.private, own.prime), outputEncoding);
  }

  getPrime(encoding?: string): Buffer | string {
    return encodeResult(fromBigInt(this[state].prime), encoding);
  }
  getGenerator(encoding?: string): Buffer | string {
    return encodeResult(fromBigInt(this[state].generator), encoding);
  }
  getPublicKey(encoding?: string): Buffer | string {
    return present(this[state].public, 'public', encoding);
  }
  getPrivateKey(encoding?: string): Buffer | string {
    return present(this[state].private, 'private', encoding);
  }
}

export class DiffieHellmanGroup extends Exchange {
  constructor(name: unknown) {
    validateString(name, 'name');
    super(toBigInt(groupPrime(name)), 2n);
  }
}

function readGenerator(given: unknown, encoding?: string): bigint {
  if (typeof given === 'number') validateInt32(given, 'generator');
  const generator =
    typeof given === 'number' ? BigInt(given) : toBigInt(toBytes(given, 'generator', encoding));
  if (generator < 2n) throw codedError(Error, 'ERR_OSSL_DH_BAD_GENERATOR', 'bad generator');
  return generator;
}

function newPrime(bits: number, generator: bigint): bigint {
  validateInt32(bits, 'sizeOrKey');
  if (bits < MIN_BITS)
    throw codedError(Error, 'ERR_OSSL_DH_MODULUS_TOO_SMALL', 'modulus too small');
  return keys.toParams(keyWork('dh', { primeLength: bits, generator: Number(generator) })(), false)
    .p as bigint;
}

export class DiffieHellman extends Exchange {
  constructor(sizeOrPrime: unknown, ...rest: unknown[]) {
    if (rest[0] && rest[0] !== 'buffer' && !Buffer.isEncoding(rest[0])) rest.unshift(undefined);
    const [primeEncoding, given, generatorEncoding] = rest as [string?, unknown?, string?];
    const generator = readGenerator(given || 2, generatorEncoding);
    const isSize = typeof sizeOrPrime === 'number';
    super(
      isSize
        ? newPrime(sizeOrPrime, generator)
        : toBigInt(toBytes(sizeOrPrime, 'sizeOrKey', primeEncoding)),
      generator,
    );
  }

  setPublicKey(key: unknown, encoding?: string): this {
    this[state].public = toBigInt(toBytes(key, 'key', encoding));
    return this;
  }
  setPrivateKey(key: unknown, encoding?: string): this {
    this[state].private = toBigInt(toBytes(key, 'key', encoding));
    return this;
  }
}
