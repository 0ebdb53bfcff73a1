// Signatures.
import { bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { invalidArgValue } from '../errors.ts';
import { validateString } from '../validate.ts';
import { cryptoError, encodeResult, toBytes, viewOf } from './bytes.ts';
import { constants } from './constants.ts';
import { fromFixedSignature, toFixedSignature } from './der.ts';
import { readKey, typeOfKey } from './key-object.ts';
import { LazyWritable } from './lazy-stream.ts';
import { asymmetric, type KeyHandle, keys, type Params } from './native.ts';
import { findDigest, requireDigest, Sum } from './sum.ts';
import { mapped, nowOrLater, type Work, work } from './work.ts';

type Options = Record<string, unknown>;

function integerOption(options: Options, name: string): number | undefined {
  const value = options[name];
  if (value === undefined || value === ((value as number) | 0)) return value as number | undefined;
  throw invalidArgValue(`options.${name}`, value);
}

/** A key, with what the options beside it say of signatures. */
class Scheme {
  readonly key: KeyHandle;
  readonly params: Params = {};
  readonly #type: string;
  /** Of each of the two numbers, if signatures are to be in IEEE P1363's form. */
  readonly #fixedSize: number | undefined;

  constructor(given: unknown, signs: boolean) {
    if (signs && !given) throw cryptoError('SIGN_KEY_REQUIRED', 'No key provided to sign');
    this.key = readKey(given, signs);
    this.#type = typeOfKey(this.key);
    const options = Object(given) as Options;
    const padding = integerOption(options, 'padding');
    const saltLength = integerOption(options, 'saltLength');
    const { dsaEncoding = 'der', context } = options;
    if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
      throw invalidArgValue('options.dsaEncoding', dsaEncoding);
    if (context !== undefined) this.params['context-string'] = toBytes(context, 'options.context');
    if (context !== undefined && this.#type === 'ed25519') this.params.instance = 'Ed25519ctx';
    if (this.#type.startsWith('rsa')) {
      this.params['pad-mode'] = padding;
      if (padding === constants.RSA_PKCS1_PSS_PADDING)
        this.params.saltlen = saltLength ?? constants.RSA_PSS_SALTLEN_AUTO;
      else if (this.#type === 'rsa-pss') this.params.saltlen = saltLength;
    } else if (dsaEncoding !== 'der' && (this.#type === 'ec' || this.#type === 'dsa')) {
      const bits =
        this.#type === 'ec'
          ? keys.describe(this.key)[1]
          : keys.toParams(this.key, false).q!.toString(2).length;
      this.#fixedSize = Math.ceil(bits / 8);
    }
  }

  /** The parameters for a message that has been hashed already. */
  forDigest(digest: string): Params {
    if (/^(ed|ml-|slh-)/.test(this.#type))
      throw cryptoError('UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
    return { ...this.params, digest };
  }

  fromDer(signature: Uint8Array): Buffer {
    return this.#fixedSize ? toFixedSignature(signature, this.#fixedSize) : bufferOver(signature);
  }

  toDer(signature: Uint8Array): Uint8Array | undefined {
    return this.#fixedSize ? fromFixedSignature(signature, this.#fixedSize) : signature;
  }
}

function digestName(algorithm: unknown): string | undefined {
  if (algorithm == null) return undefined;
  validateString(algorithm, 'algorithm');
  return requireDigest(algorithm).name;
}

export function signWork(algorithm: unknown, data: unknown, key: unknown): Work<Buffer> {
  const [digest, message] = [digestName(algorithm), toBytes(data, 'data')];
  const scheme = new Scheme(key, true);
  return mapped(work(asymmetric.sign, scheme.key, digest, scheme.params, message), (signature) =>
    scheme.fromDer(signature),
  );
}

export function verifyWork(
  algorithm: unknown,
  data: unknown,
  key: unknown,
  signature: unknown,
): Work<boolean> {
  const [digest, message] = [digestName(algorithm), toBytes(data, 'data')];
  const given = viewOf(signature, 'signature');
  const scheme = new Scheme(key, false);
  return work(
    asymmetric.verify,
    scheme.key,
    digest,
    scheme.params,
    message,
    scheme.toDer(given) ?? new Uint8Array(),
  );
}

export const sign = (algorithm: unknown, data: unknown, key: unknown, callback?: unknown) =>
  nowOrLater(signWork(algorithm, data, key), callback);
export const verify = (
  algorithm: unknown,
  data: unknown,
  key: unknown,
  signature: unknown,
  callback?: unknown,
) => nowOrLater(verifyWork(algorithm, data, key, signature), callback);

let endMessage: (message: Message) => [digest: string, sum: Uint8Array];

class Message extends LazyWritable {
  #sum: Sum | undefined;

  static {
    endMessage = (message) => {
      const sum = message.#current();
      message.#sum = undefined;
      return [sum.digest.name, sum.finish()];
    };
  }

  constructor(algorithm: unknown, options?: object) {
    super(options);
    validateString(algorithm, 'algorithm');
    const digest = findDigest(/^dss1$/i.test(algorithm) ? 'sha1' : algorithm);
    if (!digest) throw cryptoError('INVALID_DIGEST', 'Invalid digest', TypeError);
    this.#sum = new Sum(digest);
  }

  #current(): Sum {
    if (!this.#sum) throw cryptoError('INVALID_STATE', 'Not initialised');
    return this.#sum;
  }

  update(data: unknown, encoding?: string): this {
    this.#current().update(data, encoding);
    return this;
  }

  _write(chunk: unknown, encoding: string, callback: Callback): void {
    this.update(chunk, encoding);
    callback();
  }
}

export class Sign extends Message {
  sign(key: unknown, encoding?: string): Buffer | string {
    const scheme = new Scheme(key, true);
    const [digest, sum] = endMessage(this);
    return encodeResult(
      scheme.fromDer(asymmetric.signDigest(undefined, scheme.key, scheme.forDigest(digest), sum)),
      encoding,
    );
  }
}

export class Verify extends Message {
  verify(key: unknown, signature: unknown, encoding?: string): boolean {
    const scheme = new Scheme(key, false);
    const der = scheme.toDer(toBytes(signature, 'signature', encoding));
    if (!der) throw cryptoError('OPERATION_FAILED', 'Malformed signature');
    const [digest, sum] = endMessage(this);
    return asymmetric.verifyDigest(scheme.key, scheme.forDigest(digest), sum, der);
  }
}
