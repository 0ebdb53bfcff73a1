// The global `performance` of a Node thread.
import { clock } from '../clock.ts';

export class Performance {
  now(): number {
    return clock.now();
  }

  get timeOrigin(): number {
    return clock.origin();
  }
}

export const performance = new Performance();
