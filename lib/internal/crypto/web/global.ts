// The global `crypto`.
import { illegalConstructor } from '../../errors.ts';
import { defineInterface } from '../../web-interface.ts';
import { getRandomValues, randomUUID } from '../random.ts';

export class Crypto {
  constructor() {
    throw illegalConstructor();
  }
  get subtle() {
    return load<typeof import('./subtle.ts')>('./subtle.ts').subtle;
  }
  getRandomValues<T>(target: T): T {
    return getRandomValues(target);
  }
  randomUUID(): string {
    return randomUUID();
  }
}
defineInterface(Crypto);

export const crypto: Crypto = Object.create(Crypto.prototype);
