// How messages lie in a channel's bytes. Both formats are Node's, so either end may be Node.
import { Buffer } from '../buffer/buffer.ts';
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

const HEADER_SIZE = 4;

/** A big-endian length, then V8's serialization. */
class AdvancedFraming implements Framing {
  #codec = load<typeof import('./advanced.ts')>('./advanced.ts');
  #partial: Buffer[] = [];
  #held = 0;
  #needed = HEADER_SIZE;

  encode(message: unknown): Data[] {
    const body = this.#codec.serialize(message);
    const header = Buffer.allocUnsafe(HEADER_SIZE);
    header.writeUInt32BE(body.length, 0);
    return [header, body];
  }

  decode(chunk: Buffer): unknown[] {
    this.#partial.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];
    const messages: unknown[] = [];
    let rest = Buffer.concat(this.#partial);
    for (;;) {
      this.#needed = HEADER_SIZE + (rest.length < HEADER_SIZE ? 0 : rest.readUInt32BE(0));
      if (rest.length < this.#needed) break;
      messages.push(this.#codec.deserialize(rest.subarray(HEADER_SIZE, this.#needed)));
      rest = rest.subarray(this.#needed) as Buffer;
    }
    this.#partial = [rest];
    this.#held = rest.length;
    return messages;
  }
}

export function framingFor(serialization: string): Framing {
  return serialization === 'advanced' ? new AdvancedFraming() : new JsonFraming();
}
