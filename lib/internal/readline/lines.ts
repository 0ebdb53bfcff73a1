// Splits text that comes in pieces into lines.
import { clock } from '../clock.ts';

const LINE_ENDING = /\r\n|[\n\r\u2028\u2029]/;
const RARE_ENDING = /[\r\u2028\u2029]/;

/** Tells whether a line feed belongs to the carriage return before it. */
export class ReturnWatch {
  #seenAt: number | undefined;

  saw(): void {
    this.#seenAt = clock.peek();
  }

  /** Whether one was seen within `delay` milliseconds. Either way it is forgotten. */
  take(delay: number): boolean {
    const seenAt = this.#seenAt;
    this.#seenAt = undefined;
    return seenAt !== undefined && clock.peek() - seenAt <= delay;
  }
}

export class LineSplitter {
  /** The last line so far, which has no ending yet. */
  rest = '';
  returns = new ReturnWatch();

  split(piece: string, crlfDelay: number): string[] {
    if (piece === '') return [];
    const text = this.returns.take(crlfDelay) && piece[0] === '\n' ? piece.slice(1) : piece;
    if (text.endsWith('\r')) this.returns.saw();
    const lines = text.split(RARE_ENDING.test(text) ? LINE_ENDING : '\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop()!;
    return lines;
  }
}
