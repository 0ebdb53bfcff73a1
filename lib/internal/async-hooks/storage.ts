// `AsyncLocalStorage`: one key in the async context.
import { getAsyncContext, indexIn, setAsyncContext, valueIn, withValue } from '../async-context.ts';
import { validateFunction, validateObject } from '../validate.ts';
import { AsyncResource } from './resource.ts';

/** Leaves the store that `withScope` entered. */
class RunScope {
  #restore: (() => void) | undefined;

  constructor(restore: () => void) {
    this.#restore = restore;
  }

  dispose(): void {
    this.#restore?.();
    this.#restore = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage<Store = unknown> {
  #defaultValue: Store | undefined;
  #name: string;

  constructor(options: { defaultValue?: Store; name?: unknown } = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind(fn: Callback): Callback {
    validateFunction(fn, 'fn');
    return AsyncResource.bind(fn);
  }

  static snapshot(): Callback {
    return AsyncResource.bind((fn: Callback, ...args: unknown[]) => fn(...args));
  }

  get name(): string {
    return this.#name;
  }

  getStore(): Store | undefined {
    return valueIn(getAsyncContext(), this, this.#defaultValue) as Store | undefined;
  }

  enterWith(store: Store | undefined): void {
    setAsyncContext(withValue(getAsyncContext(), this, store));
  }

  run<Result>(store: Store | undefined, fn: (...args: never[]) => Result, ...args: unknown[]) {
    const outer = getAsyncContext();
    const outerStore = this.getStore();
    if (Object.is(outerStore, store)) return Reflect.apply(fn, null, args) as Result;
    this.enterWith(store);
    const inner = getAsyncContext();
    try {
      return Reflect.apply(fn, null, args) as Result;
    } finally {
      // What `fn` entered in other storages outlives the call.
      if (getAsyncContext() === inner) setAsyncContext(outer);
      else this.enterWith(outerStore);
    }
  }

  exit<Result>(fn: (...args: never[]) => Result, ...args: unknown[]): Result {
    return this.run(undefined, fn, ...args);
  }

  withScope(store: Store): RunScope {
    const outerStore = this.getStore();
    this.enterWith(store);
    return new RunScope(() => this.enterWith(outerStore));
  }

  disable(): void {
    const context = getAsyncContext() as unknown[];
    const index = indexIn(context, this);
    if (index < 0) return;
    // The one change in place: callbacks that already hold this context lose the store too.
    context.splice(index, 2);
    // A copy, so that a `run` of another storage does not bring back its outer context.
    setAsyncContext([...context]);
  }
}
