import { loadPublic } from '../../boot.ts';
import { allocate, allocateAlone, RawBuffer } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { codecFor } from '../buffer/codecs.ts';
import { codedError, invalidArgValue } from '../errors.ts';
import { validateString } from '../validate.ts';
import { cryptoError, readData, toBytes } from './bytes.ts';
import { allowsIvLength, type CipherInfo, requireCipher } from './cipher-info.ts';
import { readSecret } from './key-object.ts';
import { LazyTransform, reporting } from './lazy-stream.ts';
import { type CipherHandle, ciphers } from './native.ts';

type Options = { authTagLength?: number; plaintextLength?: number; encoding?: string } | undefined;
interface Decoder {
  encoding: string;
  write(bytes: Uint8Array): string;
  end(bytes: Uint8Array): string;
}

/** How much more than its input one step may give. */
const SLACK = 32;
const DEFAULT_TAG_LENGTH = 16;

const invalidState = (operation: string) =>
  cryptoError('INVALID_STATE', `Invalid state for operation ${operation}`);
const invalidTagLength = (length: number) =>
  cryptoError('INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`, TypeError);

function countOption(
  options: Options,
  name: 'authTagLength' | 'plaintextLength',
): number | undefined {
  const value = options?.[name] ?? undefined;
  if (value !== undefined && value >>> 0 !== value) throw invalidArgValue(`options.${name}`, value);
  return value;
}

function allowsTagLength({ mode }: CipherInfo, length: number): boolean {
  if (mode === 'gcm') return length === 4 || length === 8 || (length >= 12 && length <= 16);
  if (mode === 'ccm') return length >= 4 && length <= 16 && length % 2 === 0;
  return length >= 1 && length <= 16;
}

/** One message's encryption or decryption, with the rules of its mode. */
export class CipherState {
  readonly #cipher: CipherInfo;
  readonly #encrypts: boolean;
  readonly #tagLength: number;
  readonly #maxMessage: number = 2 ** 31 - 1;
  handle: CipherHandle | undefined;
  #tag: Buffer | undefined;
  #hasTag = false;
  /** CCM checks the tag as it decrypts, but callers hear of a failure at the end, as in other modes. */
  #isAuthentic = false;

  constructor(
    name: string,
    encrypts: boolean,
    key: Uint8Array,
    iv: Uint8Array,
    tagLength?: number,
  ) {
    const cipher = requireCipher(name);
    const { mode, isAead } = cipher;
    const needsTagLength = mode === 'ccm' || mode === 'ocb';
    if (!allowsIvLength(cipher, iv.length))
      throw cryptoError('INVALID_IV', 'Invalid initialization vector', TypeError);
    if (needsTagLength && tagLength === undefined)
      throw cryptoError('INVALID_AUTH_TAG', `authTagLength required for ${name}`, TypeError);
    this.#tagLength = tagLength ?? DEFAULT_TAG_LENGTH;
    if (isAead && !allowsTagLength(cipher, this.#tagLength))
      throw invalidTagLength(this.#tagLength);
    if (key.length !== cipher.keyLength)
      throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
    if (mode === 'ccm')
      this.#maxMessage = Math.min(this.#maxMessage, 2 ** (8 * (15 - iv.length)) - 1);
    this.#cipher = cipher;
    this.#encrypts = encrypts;
    this.handle = ciphers.start(name, encrypts, key, iv, needsTagLength ? this.#tagLength : 0);
  }

  #checkSize(size: number): void {
    if (size > this.#maxMessage)
      throw cryptoError('INVALID_MESSAGELEN', 'Invalid message length', RangeError);
  }

  update(input: Uint8Array): Buffer {
    this.#checkSize(input.length);
    const output = allocate(input.length + SLACK);
    const written = this.handle ? ciphers.update(this.handle, input, output) : -1;
    if (this.handle && this.#cipher.mode === 'ccm' && !this.#encrypts)
      this.#isAuthentic = written >= 0;
    else if (written < 0) throw new Error('Trying to add data in unsupported state');
    return new RawBuffer(output.buffer, output.byteOffset, Math.max(written, 0));
  }

  finish(): Buffer {
    const { handle } = this;
    if (!handle) throw cryptoError('INVALID_STATE', 'Invalid state');
    this.handle = undefined;
    const { isAead, mode } = this.#cipher;
    const output = allocate(SLACK);
    const isOpening = isAead && !this.#encrypts;
    const forged = () => new Error('Unsupported state or unable to authenticate data');
    if (isOpening && !(mode === 'ccm' ? this.#isAuthentic : this.#hasTag)) throw forged();
    let written = 0;
    try {
      if (!isOpening || mode !== 'ccm') written = ciphers.finish(handle, output);
    } catch (error) {
      throw isOpening ? forged() : error;
    }
    if (isAead && this.#encrypts) this.#tag = this.readTag(handle);
    return new RawBuffer(output.buffer, output.byteOffset, written);
  }

  readTag(handle: CipherHandle): Buffer | undefined {
    const tag = allocateAlone(this.#tagLength);
    return ciphers.readTag(handle, tag) ? tag : undefined;
  }

  get tag(): Buffer {
    if (!this.#tag) throw invalidState('getAuthTag');
    return new RawBuffer(this.#tag);
  }

  expectTag(tag: Uint8Array): void {
    if (!this.handle || !this.#cipher.isAead || this.#hasTag) throw invalidState('setAuthTag');
    // A shorter tag than was agreed would be easier to forge.
    if (tag.length !== this.#tagLength) throw invalidTagLength(tag.length);
    this.#hasTag = ciphers.configure(this.handle, { tag });
  }

  authenticate(data: Uint8Array, messageSize?: number): void {
    const { handle } = this;
    if (!handle || !this.#cipher.isAead) throw invalidState('setAAD');
    if (this.#cipher.mode === 'ccm') {
      if (messageSize === undefined) {
        throw codedError(
          TypeError,
          'ERR_MISSING_ARGS',
          'options.plaintextLength required for CCM mode with AAD',
        );
      }
      this.#checkSize(messageSize);
      ciphers.announceSize(handle, messageSize);
    }
    if (ciphers.update(handle, data) < 0) throw invalidState('setAAD');
  }

  pad(padding: boolean): void {
    if (!this.handle) throw invalidState('setAutoPadding');
    ciphers.configure(this.handle, { padding: Number(padding) });
  }
}

let stateOf: (cipher: Cipher) => CipherState;

class Cipher extends LazyTransform {
  readonly #state: CipherState;
  #decoder: Decoder | undefined;

  static {
    stateOf = (cipher) => cipher.#state;
  }

  constructor(encrypts: boolean, name: unknown, key: unknown, iv: unknown, options: Options) {
    super(options);
    validateString(name, 'cipher');
    const secret = readSecret(key, options?.encoding);
    const vector = iv === null ? new Uint8Array() : toBytes(iv, 'iv');
    this.#state = new CipherState(
      name,
      encrypts,
      secret,
      vector,
      countOption(options, 'authTagLength'),
    );
  }

  /** Text may break inside a character, or inside a group of base64. */
  #present(bytes: Buffer, encoding: string | undefined, step: 'write' | 'end'): Buffer | string {
    if (!encoding || encoding === 'buffer') return bytes;
    const { name } = codecFor(encoding);
    this.#decoder ??= new (
      loadPublic('string_decoder') as { StringDecoder: new (name: string) => Decoder }
    ).StringDecoder(name);
    if (this.#decoder.encoding === name) return this.#decoder[step](bytes);
    throw invalidArgValue(
      'outputEncoding',
      encoding,
      `cannot be changed from '${this.#decoder.encoding}'`,
    );
  }

  update(data: unknown, inputEncoding?: string, outputEncoding?: string): Buffer | string {
    return this.#present(
      this.#state.update(readData(data, inputEncoding)),
      outputEncoding,
      'write',
    );
  }

  final(outputEncoding?: string): Buffer | string {
    return this.#present(this.#state.finish(), outputEncoding, 'end');
  }

  setAutoPadding(padding?: unknown): this {
    this.#state.pad(Boolean(padding));
    return this;
  }

  setAAD(data: unknown, options?: Options): this {
    this.#state.authenticate(
      toBytes(data, 'aadbuf', options?.encoding),
      countOption(options, 'plaintextLength'),
    );
    return this;
  }

  _transform(chunk: unknown, encoding: string, callback: Callback): void {
    reporting(() => this.push(this.update(chunk, encoding)), callback);
  }

  _flush(callback: Callback): void {
    reporting(() => this.push(this.final()), callback);
  }
}

export class Cipheriv extends Cipher {
  constructor(name: unknown, key: unknown, iv: unknown, options?: Options) {
    super(true, name, key, iv, options);
  }

  getAuthTag(): Buffer {
    return stateOf(this).tag;
  }
}

export class Decipheriv extends Cipher {
  constructor(name: unknown, key: unknown, iv: unknown, options?: Options) {
    super(false, name, key, iv, options);
  }

  setAuthTag(tag: unknown, encoding?: string): this {
    stateOf(this).expectTag(toBytes(tag, 'buffer', encoding));
    return this;
  }
}
