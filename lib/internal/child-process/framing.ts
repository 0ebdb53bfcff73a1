// How messages lie in a channel's bytes. Both formats are Node's, so either end may be Node.
import { Buffer } from '../buffer/buffer.ts';
import { unsupported } from '../errors.ts';
import type { Data } from '../net/handle.ts';

export interface Framing {
  encode(message: unknown): Data[];
  /** The messages that `chunk` completes. */
  decode(chunk: Buffer): Iterable<unknown>;
}

const NEWLINE = 10;

/** One line of JSON for each message. */
class JsonFraming implements Framing {
  #partial: Buffer[] = [];

  encode(message: unknown): Data[] {
    return [`${JSON.stringify(message)}\n`];
  }

  decode(chunk: Buffer): unknown[] {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    const whole = end > 0 ? [...this.#partial.splice(0), chunk.subarray(0, end - 1)] : [];
    if (end < chunk.length) this.#partial.push(chunk.subarray(end) as Buffer);
    if (end === 0) return [];
    const text = (whole.length === 1 ? whole[0] : Buffer.concat(whole)).toString();
    return text.split('\n').map((line) => JSON.parse(line));
  }
}

export function framingFor(serialization: string): Framing {
  if (serialization === 'advanced') throw unsupported('advanced serialization');
  return new JsonFraming();
}
