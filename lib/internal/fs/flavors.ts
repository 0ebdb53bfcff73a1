// Turns an operation into its synchronous, callback or promise function.
import { invalidArgType } from '../errors.ts';
import { runAsPromise, runSync, runWithCallback, type Task } from './task.ts';

// biome-ignore lint/suspicious/noExplicitAny: each operation checks its own arguments.
export type Operation = (...args: any[]) => Task<unknown>;

export function named<F extends object>(name: string, length: number, callable: F): F {
  return Object.defineProperties(callable, { name: { value: name }, length: { value: length } });
}

export function synchronous(operation: Operation) {
  return function (a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown) {
    return runSync(operation(a, b, c, d, e));
  };
}

export function promising(operation: Operation) {
  return (...args: unknown[]): Promise<unknown> => {
    try {
      return runAsPromise(operation(...args));
    } catch (error) {
      return Promise.reject(error);
    }
  };
}

/** Cuts the callback, and whatever follows it, from `args`. The first `required` cannot be it. */
export function takeCallback(args: unknown[], required: number): Callback | undefined {
  for (let index = args.length - 1; index >= required; index--) {
    const candidate = args[index];
    if (typeof candidate !== 'function') continue;
    while (args.length > index) args.pop();
    return candidate as Callback;
  }
  return undefined;
}

export function callingBack(
  operation: Operation,
  required: number,
  fallback?: Callback,
  name = 'cb',
) {
  return function (...args: unknown[]): void {
    const callback = takeCallback(args, required);
    const last = args.length > required ? args.at(-1) : undefined;
    const task = operation(...args);
    if (!callback && (!fallback || last !== undefined))
      throw invalidArgType(name, 'Function', last);
    runWithCallback(task, callback ?? fallback!);
  };
}
