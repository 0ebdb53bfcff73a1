import { Buffer } from '../buffer/buffer.ts';
import { findCodec } from '../buffer/codecs.ts';
import { codedError, invalidArgType, invalidArgValue } from '../errors.ts';
import { warnDeprecated } from '../util/deprecate.ts';
import { validateObject, validateString, validateUint32 } from '../validate.ts';
import { cryptoError } from './bytes.ts';
import { readSecret } from './key-object.ts';
import { LazyTransform } from './lazy-stream.ts';
import { digests } from './native.ts';
import { type Digest, findDigest, present, requireDigest, Sum, sumAtOnce } from './sum.ts';

type Options = { outputLength?: number; encoding?: string } | null;

function sizeOf(digest: Digest, wanted: unknown, algorithm: string): number {
  if (wanted === undefined) return digest.size;
  validateUint32(wanted, 'options.outputLength');
  if (digest.isExtendable || wanted === digest.size) return wanted;
  const problem = `Output length ${wanted} is invalid for ${algorithm}, which does not support XOF`;
  throw codedError(Error, 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', problem);
}

function warnOfDefaultSize(): void {
  warnDeprecated(
    'Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.',
    'DEP0198',
  );
}

function startSum(algorithm: unknown): Sum {
  validateString(algorithm, 'algorithm');
  const digest = findDigest(algorithm);
  if (!digest) throw new Error('Digest method not supported');
  return new Sum(digest);
}

const finalized = () => cryptoError('HASH_FINALIZED', 'Digest already called');

export class Hash extends LazyTransform {
  readonly #sum: Sum;
  readonly #size: number;
  #finished = false;
  /** What the stream gave, which `digest` may still ask for. */
  #streamed: Uint8Array | undefined;

  constructor(algorithm: unknown, options?: Options) {
    super(options ?? undefined);
    this.#sum = algorithm instanceof Sum ? algorithm : startSum(algorithm);
    const { digest } = this.#sum;
    this.#size = sizeOf(digest, options?.outputLength, digest.name);
    if (digest.isExtendable && options?.outputLength === undefined) warnOfDefaultSize();
  }

  update(data: unknown, encoding?: string): this {
    if (this.#finished) throw finalized();
    if (this.#streamed) throw cryptoError('HASH_UPDATE_FAILED', 'Hash update failed');
    this.#sum.update(data, encoding);
    return this;
  }

  digest(encoding?: unknown): Buffer | string {
    const name = encoding && `${encoding}`;
    if (this.#finished) throw finalized();
    this.#finished = true;
    return present(this.#streamed ?? this.#sum.finish(this.#size), name);
  }

  copy(options?: Options): Hash {
    if (this.#finished || this.#streamed) throw finalized();
    return new Hash(this.#sum.copy(), options);
  }

  _transform(chunk: unknown, encoding: string, callback: Callback): void {
    if (!this.#finished) this.#sum.update(chunk, encoding);
    callback();
  }

  _flush(callback: Callback): void {
    if (!this.#finished) this.#streamed = Buffer.from(this.#sum.finish(this.#size));
    callback(null, this.#streamed && Buffer.from(this.#streamed));
  }
}

export class Hmac extends LazyTransform {
  #sum: Sum | undefined;

  constructor(algorithm: unknown, key: unknown, options?: Options) {
    super(options ?? undefined);
    validateString(algorithm, 'hmac');
    const encoding = options?.encoding;
    const secret =
      typeof key === 'string' && !encoding ? key : new Uint8Array(readSecret(key, encoding));
    this.#sum = new Sum(requireDigest(algorithm, true), secret);
  }

  update(data: unknown, encoding?: string): this {
    if (!this.#sum) throw finalized();
    this.#sum.update(data, encoding);
    return this;
  }

  /** A second call gives nothing. */
  digest(encoding?: unknown): Buffer | string {
    const name = encoding && `${encoding}`;
    const result = this.#sum?.finish() ?? new Uint8Array();
    this.#sum = undefined;
    return present(result, name);
  }

  _transform(chunk: unknown, encoding: string, callback: Callback): void {
    this.#sum?.update(chunk, encoding);
    callback();
  }

  _flush(callback: Callback): void {
    callback(null, this.digest());
  }
}

export function hash(algorithm: string, input: unknown, options: unknown = 'hex'): Buffer | string {
  validateString(algorithm, 'algorithm');
  if (typeof input !== 'string' && !ArrayBuffer.isView(input)) {
    throw invalidArgType('input', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
  }
  let encoding = options;
  let outputLength: unknown;
  if (typeof options !== 'string') {
    validateObject(options, 'options');
    ({ outputEncoding: encoding = 'hex', outputLength } = options as Record<string, unknown>);
  }
  validateString(encoding, 'outputEncoding');
  if (!findCodec(encoding) && encoding.toLowerCase() !== 'buffer')
    throw invalidArgValue('outputEncoding', encoding);
  const digest = findDigest(algorithm);
  if (!digest)
    throw codedError(
      Error,
      'ERR_OSSL_EVP_UNSUPPORTED',
      `Digest method ${algorithm} is not supported`,
    );
  if (digest.isExtendable && outputLength === undefined) warnOfDefaultSize();
  return present(
    sumAtOnce(digest, undefined, input, sizeOf(digest, outputLength, algorithm)),
    encoding,
  );
}

export const getHashes = (): string[] =>
  [
    ...new Map(digests.algorithmNames(false).map((name) => [name.toLowerCase(), name])).values(),
  ].filter((name) => findDigest(name));
