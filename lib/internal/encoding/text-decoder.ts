import { bufferOver } from '../buffer/allocate.ts';
import { codedError, invalidArgType, invalidThis } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { isAnyArrayBuffer, isUint8Array } from '../util/types.ts';
import { defineInterface } from '../web-interface.ts';
import { type Decoder, legacyDecoder, utf8Decoder } from './decoders.ts';

const NO_BYTES = new Uint8Array(0);

function bytesOf(input: unknown): Uint8Array {
  if (isUint8Array(input)) return input;
  if (input === undefined) return NO_BYTES;
  if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
    throw invalidArgType('input', ['ArrayBuffer', 'ArrayBufferView'], input);
  }
  const memory = (ArrayBuffer.isView(input) ? input.buffer : input) as ArrayBuffer;
  return memory.detached ? NO_BYTES : bufferOver(input);
}

function validateOptions(options: unknown): void {
  if (options !== undefined && typeof options !== 'object' && typeof options !== 'function') {
    throw invalidArgType('options', 'Object', options);
  }
}

function open(label: string, fatal: boolean): [name: string, decoder: Decoder] {
  const encoding =
    label === 'utf-8' || label === 'utf8'
      ? { name: 'utf-8', converter: '' }
      : load<typeof import('./labels.ts')>('./labels.ts').encodingLabelled(label);
  if (encoding?.name === 'utf-8') return [encoding.name, utf8Decoder(fatal)];
  const decoder = encoding && legacyDecoder(encoding.converter, fatal);
  if (decoder) return [encoding.name, decoder];
  const message = `The "${label}" encoding is not supported`;
  throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', message);
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #decoder: Decoder;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  readonly #dropsMark: boolean;
  #atStart = true;

  constructor(label: unknown = 'utf-8', options?: { fatal?: boolean; ignoreBOM?: boolean } | null) {
    const name = `${label}`;
    validateOptions(options);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    [this.#encoding, this.#decoder] = open(name, this.#fatal);
    this.#dropsMark = !this.#ignoreBOM && this.#encoding.startsWith('utf-');
  }

  static #checked(value: unknown): TextDecoder {
    if (typeof value === 'object' && value !== null && #decoder in value) return value;
    throw invalidThis('TextDecoder');
  }

  get encoding(): string {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal(): boolean {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM(): boolean {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  decode(input?: ArrayBufferView | ArrayBufferLike, options?: { stream?: boolean } | null): string {
    TextDecoder.#checked(this);
    validateOptions(options);
    const isLast = !options?.stream;
    const text = this.#decoder(bytesOf(input), isLast);
    const atStart = this.#atStart;
    this.#atStart = isLast || text === undefined || (atStart && text === '');
    if (text === undefined) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    return atStart && this.#dropsMark && text.startsWith('\ufeff') ? text.slice(1) : text;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return depth < 0 ? this : `TextDecoder ${inspect({ encoding, fatal, ignoreBOM }, options)}`;
  }
}

defineInterface(TextDecoder);
