// The small writes that a message gets within one callback, which then leave as one.
import { Buffer } from '../buffer/buffer.ts';

export class Gathered {
  /** Text is UTF-8, and counts by its length. */
  declare length: number;
  declare private callbacks: Callback[] | null;
  /** What came before `text`, once there have been bytes. */
  declare private earlier: Uint8Array[] | null;
  declare private text: string;

  constructor() {
    this.length = 0;
    this.callbacks = null;
    this.earlier = null;
    this.text = '';
  }

  add(piece: string | Uint8Array, callback?: Callback): void {
    this.length += piece.length;
    if (typeof piece === 'string') this.text += piece;
    else this.asBytes().push(piece);
    if (typeof callback !== 'function') return;
    this.callbacks ??= [];
    this.callbacks.push(callback);
  }

  joined(): string | Uint8Array {
    if (this.earlier === null) return this.text;
    const pieces = this.asBytes();
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  /** One callback that stands for those of all the writes, if they had any. */
  joinedCallback(): Callback | undefined {
    const { callbacks } = this;
    if (callbacks === null) return undefined;
    return (error) => {
      for (const callback of callbacks) callback(error);
    };
  }

  private asBytes(): Uint8Array[] {
    this.earlier ??= [];
    if (this.text !== '') this.earlier.push(Buffer.from(this.text));
    this.text = '';
    return this.earlier;
  }
}
