// `socket.setTimeout`.

import { outOfRange } from '../errors.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateNumber } from '../validate.ts';

export function toDuration(ms: unknown, name: string): number {
  validateNumber(ms, name);
  if (ms < 0 || !Number.isFinite(ms)) throw outOfRange(name, 'a non-negative finite number', ms);
  if (ms <= TIMEOUT_MAX) return ms;
  const problem = `${ms} does not fit into a 32-bit signed integer.`;
  emitWarning(
    `${problem}\nTimer duration was truncated to ${TIMEOUT_MAX}.`,
    'TimeoutOverflowWarning',
  );
  return TIMEOUT_MAX;
}

/** Fires after a time without activity. A long write that is still moving counts as activity. */
export class IdleTimer {
  #timer: Timeout;
  #unwritten: () => number;
  #lastUnwritten: number;

  constructor(ms: number, unwritten: () => number, expire: () => void) {
    this.#unwritten = unwritten;
    this.#lastUnwritten = unwritten();
    this.#timer = setTimeout(() => {
      if (unwritten() === this.#lastUnwritten) expire();
      else this.touchAfterWrite();
    }, ms).unref();
  }

  touch(): void {
    this.#timer.refresh();
  }

  touchAfterWrite(): void {
    this.#lastUnwritten = this.#unwritten();
    this.touch();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
