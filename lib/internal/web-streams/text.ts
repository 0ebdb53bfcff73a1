// `TextEncoderStream` and `TextDecoderStream`.
import { TextDecoder } from '../encoding/text-decoder.ts';
import { TextEncoder } from '../encoding/text-encoder.ts';
import { invalidArgType } from '../errors.ts';
import { defineInterface } from '../web-interface.ts';
import { TransformStream } from './core.ts';

const encoder = new TextEncoder();
const endsInsidePair = (text: string) => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

export class TextEncoderStream {
  /** The first half of a surrogate pair, if the last chunk ended with one. */
  #held = '';
  #stream = new TransformStream<unknown, Uint8Array>({
    transform: (chunk, controller) => {
      const text = `${this.#held}${chunk}`;
      this.#held = endsInsidePair(text) ? text.slice(-1) : '';
      const whole = this.#held ? text.slice(0, -1) : text;
      if (whole) controller.enqueue(encoder.encode(whole));
    },
    flush: (controller) => {
      if (this.#held) controller.enqueue(encoder.encode(this.#held));
    },
  });

  get encoding(): string {
    return encoder.encoding;
  }

  get readable() {
    return this.#stream.readable;
  }

  get writable() {
    return this.#stream.writable;
  }
}

export class TextDecoderStream {
  #decoder: TextDecoder;
  #stream = new TransformStream<Uint8Array, string>({
    transform: (chunk, controller) => {
      if (chunk === undefined) throw invalidArgType('chunk', 'string', chunk);
      const text = this.#decoder.decode(chunk, { stream: true });
      if (text) controller.enqueue(text);
    },
    flush: (controller) => {
      const text = this.#decoder.decode();
      if (text) controller.enqueue(text);
    },
  });

  constructor(encoding = 'utf-8', options = {}) {
    this.#decoder = new TextDecoder(encoding, options);
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }

  get fatal(): boolean {
    return this.#decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }

  get readable() {
    return this.#stream.readable;
  }

  get writable() {
    return this.#stream.writable;
  }
}

defineInterface(TextEncoderStream, ['encoding', 'readable', 'writable']);
defineInterface(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);
