// The `onread` option: data goes to a callback in the program's own buffer, not down the stream.
import { isUint8Array } from '../util/types.ts';

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(length: number, buffer: Uint8Array): unknown;
}

export class BufferFiller {
  #options: OnRead;
  #buffer: Uint8Array | undefined;
  /** What arrived and has not been handed over, since the callback asked for a pause. */
  #rest: Uint8Array | undefined;
  paused = false;

  static from(options: OnRead | undefined): BufferFiller | undefined {
    const hasBuffer = isUint8Array(options?.buffer) || typeof options?.buffer === 'function';
    return hasBuffer && typeof options?.callback === 'function'
      ? new BufferFiller(options)
      : undefined;
  }

  constructor(options: OnRead) {
    this.#options = { buffer: options.buffer, callback: options.callback };
    this.#takeBuffer();
  }

  #takeBuffer(): void {
    const { buffer } = this.#options;
    const next = typeof buffer === 'function' ? buffer() : buffer;
    if (isUint8Array(next)) this.#buffer = next;
  }

  /** Hands over `chunk`, or else what is held, until a pause. False if there is no room at all. */
  deliver(socket: { destroyed: boolean }, chunk = this.#rest): boolean {
    this.#rest = chunk;
    while (this.#rest !== undefined && !this.paused && !socket.destroyed) {
      const buffer = this.#buffer;
      if (!buffer?.length) return false;
      const part = this.#rest.subarray(0, buffer.length);
      this.#rest = part.length < this.#rest.length ? this.#rest.subarray(part.length) : undefined;
      buffer.set(part);
      if (this.#options.callback.call(socket, part.length, buffer) === false) this.paused = true;
      this.#takeBuffer();
    }
    return true;
  }
}
