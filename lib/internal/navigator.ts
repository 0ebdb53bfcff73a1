// The global `navigator` of a Node thread.
import { loadPublic } from '../boot.ts';
import { illegalConstructor } from './errors.ts';
import { process } from './process/object.ts';
import { defineInterface } from './web-interface.ts';

const PERMIT = Symbol('permit');
const os = () => loadPublic('os') as { availableParallelism(): number; machine(): string };

export class Navigator {
  #languages: readonly string[] | undefined;

  constructor(permit: unknown = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
  }

  get hardwareConcurrency(): number {
    return os().availableParallelism();
  }

  get language(): string {
    return this.languages[0];
  }

  get languages(): readonly string[] {
    this.#languages ??= Object.freeze([new Intl.Collator().resolvedOptions().locale]);
    return this.#languages;
  }

  /** Packages tell Node from a browser by this. */
  get userAgent(): string {
    return `Node.js/${Number.parseInt((process.version as string).slice(1), 10)}`;
  }

  get platform(): string {
    return `Linux ${os().machine()}`;
  }
}

defineInterface(Navigator);
export const navigator = new Navigator(PERMIT);
