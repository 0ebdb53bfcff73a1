// One description of an operation serves its synchronous, callback and promise forms.
import { watched } from '../loop/watchers.ts';
import { validateFunction } from '../validate.ts';
import type { Done, Task } from './native.ts';

/** Given a callback it runs on the pool. Without one it returns its result. */
export type Work<T> = (done?: Done<T>) => T;

export function work<Args extends unknown[], T>(task: Task<Args, T>, ...args: Args): Work<T> {
  return (done) => task(done, ...args);
}

export function mapped<T, U>(run: Work<T>, change: (result: T) => U): Work<U> {
  return (done) => {
    if (!done) return change(run());
    return run((error, result) => {
      let changed: U;
      try {
        if (error) throw error;
        changed = change(result);
      } catch (failure) {
        return (done as Callback)(failure);
      }
      done(null, changed);
    }) as never;
  };
}

export function inBackground<T>(run: Work<T>, callback: unknown): void {
  validateFunction(callback, 'callback');
  run(watched(callback));
}

/** For functions whose callback is optional. */
export function nowOrLater<T>(run: Work<T>, callback: unknown): T | undefined {
  return callback === undefined ? run() : void inBackground(run, callback);
}

export function promised<T>(run: Work<T>): Promise<T> {
  return new Promise((resolve, reject) =>
    run((error, result) => (error ? reject(error) : resolve(result))),
  );
}
