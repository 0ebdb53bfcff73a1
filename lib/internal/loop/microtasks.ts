// `queueMicrotask`. A resolved promise's reaction is V8's quickest way into its queue.
import { validateFunction } from '../validate.ts';
import { watching } from './watchers.ts';

const enqueue = Promise.prototype.then.bind(Promise.resolve());

/** A throw in a microtask is an uncaught error, not a rejection. Each host reports it its way. */
export const microtaskErrors = { report: (_error: unknown): void => {} };

function runGuarded(this: Callback): void {
  try {
    this();
  } catch (error) {
    microtaskErrors.report(error);
  }
}

export function queueMicrotask(callback: Callback): void {
  validateFunction(callback, 'callback');
  enqueue(runGuarded.bind(watching.active ? watching.wrap(callback, 'Microtask', {}) : callback));
}
