// A promise for the host's own work. Its reactions run after the page's microtasks, with an empty
// stack, so a script or listener that they call gets its own microtask checkpoint. It has as much
// of `Promise` as jsdom's loaders use.
import { nextTick } from '../../internal/loop/ticks.ts';

type Settle = (value?: unknown) => void;
type Reaction = Callback | undefined;

export class Deferred {
  #outcome: [fulfilled: boolean, value: unknown] | undefined;
  #waiting: (() => void)[] = [];

  constructor(executor: (resolve: Settle, reject: Settle) => void) {
    const settle = (fulfilled: boolean, value: unknown) => {
      this.#outcome ??= [fulfilled, value];
      for (const reaction of this.#waiting.splice(0)) nextTick(reaction);
    };
    const reject: Settle = (reason) => settle(false, reason);
    const resolve: Settle = (value) => {
      if (value instanceof Deferred || value instanceof Promise) value.then(resolve, reject);
      else settle(true, value);
    };
    try {
      executor(resolve, reject);
    } catch (error) {
      reject(error);
    }
  }

  static resolve(value?: unknown): Deferred {
    return value instanceof Deferred ? value : new Deferred((resolve) => resolve(value));
  }

  static withResolvers(): object {
    const settlers = {};
    const promise = new Deferred((resolve, reject) => Object.assign(settlers, { resolve, reject }));
    return { promise, ...settlers };
  }

  /** The loaders wait for all, and never read the values. */
  static all(values: Iterable<unknown>): Deferred {
    const waitFor = (earlier: Deferred, value: unknown) => earlier.then(() => value);
    return [...values].reduce(waitFor, Deferred.resolve());
  }

  static race(values: Iterable<unknown>): Deferred {
    return new Deferred((resolve, reject) => {
      for (const value of values) Deferred.resolve(value).then(resolve, reject);
    });
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise.
  then(onFulfilled?: Reaction, onRejected?: Reaction): Deferred {
    return new Deferred((resolve, reject) => {
      const react = () => {
        const [fulfilled, value] = this.#outcome!;
        const handler = fulfilled ? onFulfilled : onRejected;
        try {
          if (handler) resolve(handler(value));
          else (fulfilled ? resolve : reject)(value);
        } catch (error) {
          reject(error);
        }
      };
      if (this.#outcome) nextTick(react);
      else this.#waiting.push(react);
    });
  }

  catch(onRejected: Reaction): Deferred {
    return this.then(undefined, onRejected);
  }

  finally(cleanUp: () => void): Deferred {
    return this.then(cleanUp, cleanUp).then(() => this);
  }
}
